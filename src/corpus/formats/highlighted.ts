// Posts for people to read: marked text for a terminal, and a page that needs no other file.
import { escapeUTF8 as escapeHtml } from "entities/escape";
import type { Document, Entity } from "../../core/document.ts";
import { COLOURS, colourOf, inert, segmentsOf } from "../highlight.ts";
import type { WriterFactory } from "../writer.ts";

/** Cyan, green, yellow, magenta, blue and red. */
const ANSI = [36, 32, 33, 35, 34, 31];

/** Such as ` → London, Ontario, CA`. */
function linkNote({ link }: Entity): string {
  return link ? ` → ${[...new Set([link.name, link.region, link.country])].filter(Boolean).join(", ")}` : "";
}

export const writeHighlighted: WriterFactory = ({ colour }) => ({
  write(post) {
    const pieces = segmentsOf(post).map(({ text, entity }) => {
      if (!entity) return inert(text);
      const [name, label] = [inert(text), inert(entity.label + linkNote(entity))];
      if (!colour) return `[${name}](${label})`;
      return `\u001b[1;${ANSI[colourOf(entity.label)]}m${name}\u001b[22;2m[${label}]\u001b[0m`;
    });
    return `${pieces.join("")}\n`;
  },
});

const HUES = [195, 130, 45, 300, 235, 5];

// The label is generated content, isolated from the text, so it is not copied and cannot reorder right-to-left words.
const PAGE_TOP = `<!doctype html>
<html lang="und">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Named entities</title>
<style>
:root { color-scheme: light dark; font: 1rem/1.9 system-ui, sans-serif }
main { max-width: 48rem; margin: 2rem auto; padding: 0 1rem }
p { margin: 0; padding: .6rem 0; border-bottom: 1px solid #8884; white-space: pre-wrap; overflow-wrap: anywhere }
mark { padding: .1em .25em; border-radius: .3em; color: inherit; background: hsl(var(--hue) 80% 55% / .3) }
mark::after { content: attr(data-label); unicode-bidi: isolate; margin-inline-start: .4em; font-size: .65em; font-weight: 700 }
${Array.from({ length: COLOURS }, (_, colour) => `.c${colour} { --hue: ${HUES[colour]} }`).join("\n")}
</style>
<main>
`;

/** One post as a paragraph that takes its direction from its own text. */
export function highlightHtml(post: Document): string {
  const pieces = segmentsOf(post).map(({ text, entity }) => {
    if (!entity) return escapeHtml(text);
    const label = escapeHtml(entity.label);
    const title =
      (entity.score === undefined ? label : `${label} ${entity.score.toFixed(2)}`) + escapeHtml(linkNote(entity));
    return `<mark class="c${colourOf(entity.label)}" data-label="${label}" title="${title}">${escapeHtml(text)}</mark>`;
  });
  return `<p dir="auto">${pieces.join("")}</p>`;
}

export const writeHtml: WriterFactory = () => ({
  start: PAGE_TOP,
  write: (post) => `${highlightHtml(post)}\n`,
  end: () => "</main>\n</html>\n",
});
