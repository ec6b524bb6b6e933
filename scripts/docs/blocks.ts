import { readFileSync } from "node:fs";

/** An example on a page. */
export interface Block {
  language: "sh" | "ts";
  /** Of its first line of code, from 1. */
  line: number;
  code: string;
}

const FENCE = /^( *)```(\S*)(.*)\n([\s\S]*?)^\1```$/gm;

/** A page's sh and ts blocks, in order, but for those whose fence says `not-run`. */
export function blocksOf(path: string): Block[] {
  const page = readFileSync(path, "utf8");
  return [...page.matchAll(FENCE)].flatMap(({ 1: indent, 2: language, 3: notes, 4: code, index }) => {
    if ((language !== "sh" && language !== "ts") || notes.includes("not-run")) return [];
    const line = page.slice(0, index).split("\n").length + 1;
    return [{ language, line, code: code.replaceAll(new RegExp(`^${indent}`, "gm"), "") }];
  });
}
