import { readFile } from "node:fs/promises";
import { type ErrorCode, MixtagError } from "../../core/errors.ts";

const EXPLANATIONS: Record<string, [cause: string, remedy: string]> = {
  ENOENT: ["There is no such file or folder.", "Check the path."],
  ENOTDIR: ["Part of the path is not a folder.", "Check the path."],
  EISDIR: ["This is a folder.", "Name a file."],
  EACCES: ["Permission was denied.", "Check who may read and write it."],
  EROFS: ["The disk is read-only.", "Choose another place."],
  ENOSPC: ["The disk is full.", "Free some space or choose another disk; earlier files are whole."],
};

/** Turns a failed system call on `file` into an error for the user. Other errors come back unchanged. */
export function fileError(error: unknown, file: string, code: ErrorCode = "input"): unknown {
  const { code: reason = "", syscall, message } = error as NodeJS.ErrnoException;
  if (!syscall) return error;
  const [cause, remedy] = EXPLANATIONS[reason] ?? [`${message}.`, "Check the path and the disk."];
  return new MixtagError(code, cause, remedy, { file });
}

export async function readBytes(path: string | URL): Promise<Uint8Array> {
  try {
    return await readFile(path);
  } catch (error) {
    throw fileError(error, `${path}`);
  }
}
