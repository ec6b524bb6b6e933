import * as z from "zod";
import { MixtagError } from "../../core/errors.ts";
import { type Control, otherOptions, parseWith, refuseUnused } from "../../core/options.ts";
import { readOptions } from "../../corpus/options.ts";
import { type Neighbour, neighbourSearch } from "../../vectors/neighbours.ts";
import { scanVectors } from "../../vectors/parse.ts";
import { reduceVectors } from "../../vectors/reduce.ts";
import { parseVectors, type VectorSelection } from "../../vectors/select.ts";
import { spellingsOf, type WordVectors } from "../../vectors/vectors.ts";
import { vocabularyOf } from "../../vectors/vocabulary.ts";
import { formatVectors, VECTOR_FORMATS, type VectorFormat } from "../../vectors/write.ts";
import { streamCorpus } from "./corpus.ts";
import { openSource, refuseOverwrite, STANDARD, writePieces } from "./streams.ts";

const limit = z.int().min(1).optional();

export const pruneOptions = z.strictObject({
  limit: limit.describe("keep this many words from the top of the file, where the commonest are"),
  corpus: z.array(z.string()).optional().describe("keep the words of these corpora, wherever they stand"),
  dimensions: z.int().min(1).optional().describe("keep this many principal components"),
  to: z
    .enum(VECTOR_FORMATS)
    .optional()
    .describe("the format to write (default: .bin is binary, .mixtag quantised, others text)"),
});

/** How the files of `corpus` are read. */
export const corpusOptions = readOptions.pick({
  from: true,
  textField: true,
  tokenColumn: true,
  sheet: true,
  encoding: true,
  skipInvalid: true,
});

export const neighbourOptions = z.strictObject({
  count: z.int().min(1).max(1000).default(10).describe("how many to list for each word"),
  limit: limit.describe("look among this many words from the top of the file"),
});

/** Streams a word2vec, GloVe, fastText or quantised file, gzipped or not, keeping only the selected rows in memory. */
export function readVectors(path: string, options: VectorSelection & Control = {}): Promise<WordVectors> {
  const { chunks, name } = openSource(path, options.signal);
  return parseVectors(chunks, name, options);
}

function formatNamedBy(path: string): VectorFormat {
  return /\.mixtag(\.gz)?$/i.test(path) ? "quantised" : /\.bin(\.gz)?$/i.test(path) ? "binary" : "text";
}

/** Writes a smaller copy of a file of vectors, atomically, and returns what it holds. */
export async function pruneVectors(
  path: string,
  output: string,
  options: z.input<typeof pruneOptions> & z.input<typeof corpusOptions> & Control = {},
): Promise<WordVectors> {
  const { signal, onProgress, onWarning, ...given } = options;
  const {
    limit,
    corpus,
    dimensions,
    to = formatNamedBy(output),
  } = parseWith(pruneOptions, otherOptions(given, corpusOptions));
  const reading = parseWith(corpusOptions, given);
  if (!corpus) refuseUnused(reading, "without --corpus");
  await refuseOverwrite(output, [path, ...(corpus ?? [])]);
  const keep = corpus && new Set<string>();
  for await (const documents of streamCorpus(corpus ?? [], {
    ...reading,
    ignoreLabels: true,
    signal: options.signal,
    onWarning: options.onWarning,
  })) {
    for (const word of vocabularyOf(documents)) keep?.add(word);
  }
  const selected = await readVectors(path, { signal, onProgress, onWarning, limit, keep });
  if (selected.words.length === 0) {
    throw new MixtagError("input", "No word would be kept.", "Check that the vectors are for the corpus's language.", {
      file: path,
    });
  }
  if ((dimensions ?? 0) > selected.dimensions)
    refuseUnused({ dimensions }, `above the file's ${selected.dimensions}`, "Give fewer.");
  const vectors = reduceVectors(selected, dimensions ?? selected.dimensions);
  await writePieces(formatVectors(vectors, to), output);
  return vectors;
}

/** The words nearest to each of `words` by cosine. It reads the file twice, and holds none of it. */
export async function nearestWords(
  path: string,
  words: readonly string[],
  options: z.input<typeof neighbourOptions> & Control = {},
): Promise<Neighbour[][]> {
  const { signal: _signal, onProgress: _onProgress, onWarning: _onWarning, ...given } = options;
  const { count, limit = Number.POSITIVE_INFINITY } = parseWith(neighbourOptions, given);
  if (path === STANDARD) throw new MixtagError("usage", "Standard input cannot be read twice.", "Name a file.");
  const own = await readVectors(path, { ...options, limit: 0, keep: new Set(words.flatMap(spellingsOf)) });
  const queries = words.map((word): [string, Float32Array] => {
    const row = own.indexOf(word);
    if (row >= 0) return [own.words[row], own.row(row)];
    throw new MixtagError("input", `There is no vector for "${word}".`, "Check its spelling.", { file: path });
  });
  const search = neighbourSearch(queries, count, limit);
  await scanVectors(openSource(path, options.signal).chunks, path, search, options);
  return search.found;
}
