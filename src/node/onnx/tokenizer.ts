import { Tokenizer } from "@huggingface/tokenizers";
import type { Piece, PieceTokenizer } from "../../core/model/classifier.ts";
import { charsmapNormaliser } from "./charsmap.ts";

const REMEMBERED_TEXTS = 200_000;

/** The parts of the library's normalisers and pre-tokenizers that are mended here. Sequences hold their members. */
interface Step {
  config?: { type?: string; precompiled_charsmap?: string };
  normalizers?: Step[];
  normalize?(text: string): string;
}

function mendNormaliser(step: Step | null): void {
  const charsmap = step?.config?.precompiled_charsmap;
  if (step && charsmap) step.normalize = charsmapNormaliser(charsmap);
  for (const member of step?.normalizers ?? []) mendNormaliser(member);
}

/** A tokenizer.json, which gives the pieces that the Rust tokenizer gives. */
export class HubTokenizer implements PieceTokenizer {
  readonly frame: [open: number, close: number];
  readonly unknown: number;
  private readonly tokenizer: Tokenizer;
  private readonly known = new Map<string, Piece[]>();

  constructor(definition: object) {
    this.tokenizer = new Tokenizer(definition, {});
    mendNormaliser(this.tokenizer.normalizer as Step | null);
    const { ids } = this.tokenizer.encode("a");
    this.frame = [ids[0], ids[ids.length - 1]];
    this.unknown = this.tokenizer.model?.unk_token_id ?? this.tokenizer.token_to_id("<unk>") ?? this.frame[1];
  }

  pieces(text: string): Piece[] {
    let pieces = this.known.get(text);
    if (!pieces) {
      const { ids, tokens } = this.tokenizer.encode(text, { add_special_tokens: false });
      pieces = ids.map((id: number, at: number) => ({ id, text: tokens[at] })) as Piece[];
      if (this.known.size >= REMEMBERED_TEXTS) this.known.clear();
      this.known.set(text, pieces);
    }
    return pieces;
  }
}
