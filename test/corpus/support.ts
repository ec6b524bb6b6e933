import { onTestFinished } from "vitest";
import type { Document } from "../../src/core/document.ts";
import { LIMITS } from "../../src/corpus/limits.ts";
import type { ReadOptions } from "../../src/corpus/options.ts";
import type { Problem } from "../../src/corpus/problems.ts";
import { parseCorpus } from "../../src/corpus/read.ts";

export const jsonl = (...records: unknown[]): string => records.map((record) => `${JSON.stringify(record)}\n`).join("");

/** Each post's entities as `LABEL:slice`, cut from its text by their offsets. */
export function slices(documents: Document[]): string[][] {
  return documents.map(({ text, entities = [] }) =>
    entities.map(({ label, start, end }) => `${label}:${text.slice(start, end)}`),
  );
}

export const texts = (documents: Document[]): string[] => documents.map(({ text }) => text);

/** A post whose entities are marked in its text: `hi [Delhi](LOC)`. */
export function post(marked: string): Document {
  const document = { text: "", entities: [] };
  for (const [piece, name, label] of marked.matchAll(/\[([^\]]+)\]\(([^)]+)\)|[^[]+/g)) {
    const start = document.text.length;
    document.text += name ?? piece;
    if (name) document.entities.push({ text: name, label, start, end: document.text.length });
  }
  return document;
}

export async function readNoting(contents: string | Uint8Array, options: ReadOptions & { name?: string } = {}) {
  const problems: Problem[] = [];
  const documents = await parseCorpus(contents, { ...options, onProblem: (problem) => problems.push(problem) });
  return { documents, problems };
}

/** Lowers the limit on expansion for one test, so that passing it is quick. */
export function limitExpansion(bytes: number): void {
  const { expanded } = LIMITS;
  LIMITS.expanded = bytes;
  onTestFinished(() => {
    LIMITS.expanded = expanded;
  });
}
