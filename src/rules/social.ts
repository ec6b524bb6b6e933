// The conventions of posts: what is never a name, and how handles get types.
import { type Entity, entityAt, firstEndingAfter, type Span, type TokenizedDocument } from "../core/document.ts";
import { type HashtagSplitter, isHashtag } from "../core/text/hashtags.ts";
import { fold, kindOf } from "../core/text/words.ts";

/** An entity without one of these holds no handle, link, hashtag sign or retweet marker. */
const SUSPECT = /[@＠#＃/]|https?:|www\.|\brt\b/i;
/** The score of a handle taken for a person's because the model saw no likelier name in it. */
const GUESS_SCORE = 0.5;

function isHandleOrLink(text: string, { start, end }: Span): boolean {
  const kind = kindOf(fold(text.slice(start, end)));
  return kind === "handle" || kind === "url";
}

/**
 * What is left of `entities` without handles, links, `RT` and the signs of hashtags, where `document` has its hashtags
 * split. A name can run on into a hashtag (`Donald #Trump`), but not from one hashtag into the next.
 */
export function withoutMarkup({ text, tokens }: TokenizedDocument, entities: Entity[]): Entity[] {
  if (!entities.some((entity) => SUSPECT.test(entity.text))) return entities;
  return entities.flatMap((entity) => {
    const runs: Span[] = [];
    let run: Span | undefined;
    for (let index = firstEndingAfter(tokens, entity.start); tokens[index]?.start < entity.end; index++) {
      const token = tokens[index];
      if (isHashtag(text, { start: token.start, end: token.start + 3 })) {
        if (run && /[#＃]\S*$/.test(text.slice(Math.max(0, run.end - 100), run.end))) run = undefined;
      } else if (isHandleOrLink(text, token) || /^(?:rt|[@＠])$/i.test(text.slice(token.start, token.end))) {
        run = undefined;
      } else if (run) {
        run.end = token.end;
      } else {
        run = { ...token };
        runs.push(run);
      }
    }
    return runs
      .map((span) => ({ ...entity, ...entityAt(text, span, entity.label) }))
      .filter((piece) => /[\p{L}\p{N}]/u.test(piece.text));
  });
}

function isHandle(text: string, token: Span): boolean {
  return (text[token.start] === "@" || text[token.start] === "＠") && token.end > token.start + 1;
}

/** The post with each handle read as its words (`@BarackObama` as `Barack Obama`), if it has any. */
export function withHandlesSpelt(
  { text, tokens }: TokenizedDocument,
  splitter: HashtagSplitter,
): TokenizedDocument | undefined {
  if (!tokens.some((token) => isHandle(text, token))) return undefined;
  return {
    text,
    tokens: tokens.flatMap((token) => (isHandle(text, token) ? splitter.wordsAfterSign(text, token) : token)),
  };
}

/**
 * An entity for each handle, without its `@`. It has the type of whichever of `spelt`, the entities of
 * `withHandlesSpelt`, covers most of it; failing that, the model's type for people, if it has one.
 */
export function typeHandles(
  { text, tokens }: TokenizedDocument,
  spelt: readonly Entity[],
  labels: readonly string[],
): Entity[] {
  const person = labels.find((label) => /^per(?:son)?$/i.test(label));
  const handles: Entity[] = [];
  for (const token of tokens.filter((candidate) => isHandle(text, candidate))) {
    const span = { start: token.start + 1, end: token.end };
    let best: { label?: string; score?: number } = { label: person, score: GUESS_SCORE };
    let covered = 0;
    for (let index = firstEndingAfter(spelt, span.start); spelt[index]?.start < span.end; index++) {
      const overlap = Math.min(span.end, spelt[index].end) - Math.max(span.start, spelt[index].start);
      if (overlap > covered && (spelt[index].score ?? 1) > GUESS_SCORE) [best, covered] = [spelt[index], overlap];
    }
    if (best.label) handles.push({ ...entityAt(text, span, best.label), score: best.score });
  }
  return handles;
}
