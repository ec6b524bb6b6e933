// Any token classifier from the hub or a folder. It reads the raw text with its own tokenizer, as it was trained to.
import type { Entity, TokenizedDocument } from "../../../core/document.ts";
import { MixtagError } from "../../../core/errors.ts";
import type { Checkpoint, Scorer } from "../../../core/model/classifier.ts";
import type { Host, Model, ModelData } from "../../../core/model/model.ts";
import { tagsOf } from "../network/decoder.ts";
import { entitiesOfWords, joinPieces, marginalsOfWords, type ScoredWord } from "./aggregate.ts";
import { classifierOn, scorePieces } from "./scores.ts";

/** No weights, only which they are: enough for another thread or machine to open the same model. */
export interface HubData extends ModelData {
  kind: "hub";
  base: Checkpoint;
  /** For each of the classifier's outputs, its tag in the order of sequence/tag-set.ts. */
  outputs: number[];
}

/** B, S and U open an entity; I, E, L and M carry one on, as does a label without a prefix. */
const PREFIXED = /^(?:([BSU])|[IELM])[-_](.+)$/;

/** The model for a classifier whose outputs have these `names`, such as O and B-PER. */
export function hubData(base: Checkpoint, names: readonly string[]): HubData {
  // Parts of speech and languages have neither O nor prefixes.
  const plain = !names.some((name) => name === "O" || PREFIXED.test(name));
  const labelOf = (name: string): string => PREFIXED.exec(name)?.[2] ?? name;
  const labels = [...new Set(names.filter((name) => name !== "O").map(labelOf))].sort();
  const tags = tagsOf({ labels, plain });
  const outputs = names.map((name) => {
    if (name === "O") return 0;
    const opening = tags.opening(labelOf(name));
    return plain || PREFIXED.exec(name)?.[1] ? opening : tags.continuing(opening);
  });
  const common = { labels, recipe: { name: base.name }, fingerprints: new Float64Array() };
  return { kind: "hub", ...common, ...(plain && { plain }), base, outputs };
}

/** In logits. A draft's error in the gap between two tags is about 0.1. */
const LEAST_GAP = 0.25;

function isCloseCall({ probabilities }: ScoredWord): boolean {
  const [second, best] = probabilities.toSorted().subarray(-2);
  return Math.log(best / second) < LEAST_GAP;
}

export async function openHubModel(data: HubData, host: Host): Promise<Model> {
  const classifier = await classifierOn(host, data.base);
  const { tokenizer } = classifier;
  const { outputs } = data;
  const tags = tagsOf(data);
  const [{ length: given }] = await classifier.score([[tokenizer.unknown]]);
  if (given !== outputs.length) {
    const cause = `"${data.base.name}" scores ${given} tags, and its id2label names ${outputs.length}.`;
    throw new MixtagError("resource", cause, "Correct its config.json.");
  }

  function probabilitiesOf(logits: Float32Array): Float32Array {
    const largest = Math.max(...logits);
    const shares = logits.map((logit) => Math.exp(logit - largest));
    const total = shares.reduce((sum, share) => sum + share);
    const probabilities = new Float32Array(tags.size);
    for (const [output, tag] of outputs.entries()) probabilities[tag] += shares[output] / total;
    return probabilities;
  }

  async function read(score: Scorer, texts: readonly string[], signal?: AbortSignal): Promise<ScoredWord[][]> {
    const posts = texts.map((text) => tokenizer.place(text));
    const ids = posts.map((pieces) => pieces.map(({ id }) => [id]));
    const logits = await scorePieces(score, ids, classifier.capacity, signal);
    return texts.map((text, post) =>
      joinPieces(text, posts[post], tokenizer.continuation).map(({ start, end, first }) => {
        const row = logits[post].subarray(first * outputs.length, (first + 1) * outputs.length);
        return { start, end, probabilities: probabilitiesOf(row) };
      }),
    );
  }

  /** Takes the draft's scores, but for a post in which their error could change a tag. */
  async function run<Answer>(
    documents: readonly TokenizedDocument[],
    answer: (document: TokenizedDocument, words: ScoredWord[]) => Answer,
    signal?: AbortSignal,
  ): Promise<Answer[]> {
    const { score, draft } = classifier;
    const texts = documents.map(({ text }) => text);
    const words = await read(draft ?? score, texts, signal);
    const close = draft ? [...texts.keys()].filter((post) => words[post].some(isCloseCall)) : [];
    const again = close.map((post) => texts[post]);
    for (const [at, exact] of (await read(score, again, signal)).entries()) words[close[at]] = exact;
    return documents.map((document, post) => answer(document, words[post]));
  }

  /** A plain model labels each of our tokens. */
  function scoredTokens(document: TokenizedDocument, words: ScoredWord[]): ScoredWord[] {
    const marginals = marginalsOfWords(document, words, tags);
    return document.tokens.map((token, at) => ({ ...token, probabilities: marginals.subarray(at * tags.size) }));
  }

  const entitiesOf = (post: TokenizedDocument, words: ScoredWord[]): Entity[] =>
    entitiesOfWords(post.text, data.plain ? scoredTokens(post, words) : words, tags);

  return {
    findAll: (documents, signal) => run(documents, entitiesOf, signal),
    marginalsAll: (documents) => run(documents, (post, words) => marginalsOfWords(post, words, tags)),
  };
}
