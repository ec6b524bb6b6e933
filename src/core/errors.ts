/** Where in a user's files something was read. */
export interface Source {
  file: string;
  line?: number;
}

/** `usage` ends the command with status 2, the others with 1. */
export type ErrorCode = "usage" | "input" | "limit" | "model" | "resource" | "output" | "failure";

export function describeSource({ file, line }: Source): string {
  return line === undefined ? file : `${file}:${line}`;
}

/** A fault that the user can mend: the message gives the place, the cause and the remedy. */
export class MixtagError extends Error {
  override readonly name = "MixtagError";
  readonly code: ErrorCode;
  readonly source?: Source;

  constructor(code: ErrorCode, cause: string, remedy: string, source?: Source) {
    super(`${source ? `${describeSource(source)}: ` : ""}${cause} ${remedy}`);
    this.code = code;
    this.source = source;
  }
}
