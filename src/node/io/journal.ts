import { appendFileSync, closeSync, mkdirSync, openSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { fileError } from "./files.ts";

/** Finished work by key, in a file of JSON lines that only grows, so that a killed run loses nothing it finished. */
export class Journal<Value> {
  private readonly values = new Map<string, Value>();
  private readonly descriptor: number;

  constructor(private readonly path: string) {
    try {
      mkdirSync(dirname(path), { recursive: true });
      this.descriptor = openSync(path, "a+");
      const lines = readFileSync(this.descriptor, "utf8").split("\n");
      for (const line of lines) this.recall(line);
      if (lines.at(-1) !== "") appendFileSync(this.descriptor, "\n");
    } catch (error) {
      throw fileError(error, path, "output");
    }
  }

  private recall(line: string): void {
    try {
      const { key, value } = JSON.parse(line);
      this.values.set(key, value);
    } catch {
      // A line that a kill cut short: its work is done again.
    }
  }

  get(key: string): Value | undefined {
    return this.values.get(key);
  }

  add(key: string, value: Value): void {
    try {
      appendFileSync(this.descriptor, `${JSON.stringify({ key, value })}\n`);
    } catch (error) {
      throw fileError(error, this.path, "output");
    }
    this.values.set(key, value);
  }

  close(): void {
    closeSync(this.descriptor);
  }
}
