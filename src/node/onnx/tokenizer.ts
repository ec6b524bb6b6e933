import { Tokenizer } from "@huggingface/tokenizers";
import type { Piece, PieceTokenizer, PlacedPiece } from "../../core/model/classifier.ts";
import { charsmapNormaliser } from "./charsmap.ts";
import { type Spelling, spansOfPieces } from "./offsets.ts";

const REMEMBERED_TEXTS = 200_000;
/**
 * No piece reaches back across the space before a word, so a text is cut there and tokenized chunk by chunk. Very long
 * chunks are cut too, since the work for one grows faster than its length.
 */
const CHUNK = /.(?:(?! \S).){0,255}/gsu;

/** What is used here of the library's normalisers. A sequence holds its members. */
interface Normaliser {
  config?: { precompiled_charsmap?: string };
  normalizers?: (Normaliser | null)[];
  normalize(text: string): string;
}

function useCharsmaps(normaliser: Normaliser | null): void {
  const charsmap = normaliser?.config?.precompiled_charsmap;
  if (normaliser && charsmap) normaliser.normalize = charsmapNormaliser(charsmap);
  for (const member of normaliser?.normalizers ?? []) useCharsmaps(member);
}

function remembering<Value>(make: (text: string) => Value): (text: string) => Value {
  const known = new Map<string, Value>();
  return (text) => {
    const value = known.get(text) ?? make(text);
    if (known.size >= REMEMBERED_TEXTS) known.clear();
    known.set(text, value);
    return value;
  };
}

/** A tokenizer.json, which gives the pieces that the Rust tokenizer gives. */
export class HubTokenizer implements PieceTokenizer {
  readonly frame: [open: number, close: number];
  readonly unknown: number;
  readonly continuation: string;
  readonly pieces: (text: string) => Piece[];
  private readonly placedInChunk: (chunk: string) => PlacedPiece[];

  constructor(definition: object) {
    const tokenizer = new Tokenizer(definition, {});
    const normaliser = tokenizer.normalizer as Normaliser | null;
    useCharsmaps(normaliser);
    const encode = (text: string): Piece[] => {
      const { ids, tokens } = tokenizer.encode(text, { add_special_tokens: false });
      return tokens.map((text: string, at: number) => ({ id: ids[at] ?? this.unknown, text }));
    };
    const { ids } = tokenizer.encode("a");
    if (ids.length !== encode("a").length + 2)
      throw new Error("it does not put one special piece at each end of a text");
    this.frame = [ids[0], ids[ids.length - 1]];
    this.unknown = tokenizer.model?.unk_token_id ?? tokenizer.token_to_id("<unk>") ?? this.frame[1];

    const { model, pre_tokenizer } = definition as { model: Record<string, string | null>; pre_tokenizer: unknown };
    this.continuation = model.continuing_subword_prefix ?? "";
    const spelling: Spelling = {
      normalise: (text) => normaliser?.normalize(text) ?? text,
      split: (text) => tokenizer.pre_tokenizer?.pre_tokenize(text) ?? [text],
      byteLevel: JSON.stringify(pre_tokenizer).includes('"ByteLevel"'),
      continuation: this.continuation,
      unknown: model.unk_token ?? undefined,
    };
    this.pieces = remembering(encode);
    this.placedInChunk = remembering((chunk) => {
      const pieces = encode(chunk);
      return spansOfPieces(chunk, pieces, spelling).map((span, at) => ({ ...pieces[at], ...span }));
    });
  }

  place(text: string): PlacedPiece[] {
    return [...text.matchAll(CHUNK)].flatMap(({ index, 0: chunk }) =>
      this.placedInChunk(chunk).map((piece) => ({ ...piece, start: index + piece.start, end: index + piece.end })),
    );
  }
}
