// A tokenizer's definition. Older repositories have no tokenizer.json, but the vocabulary that it is made from.
import { MixtagError } from "../../core/errors.ts";
import type { Repository } from "./folder.ts";
import { readJson, readText } from "./repository.ts";

/** A tokenizer_config.json. */
type Settings = Record<string, unknown>;

/** Those that a vocab.txt, or a vocab.json with its merges, defines whole. */
const PLAIN_TOKENIZER = /^(?:Bert|DistilBert|Electra|MobileBert|Roberta|Longformer)Tokenizer(?:Fast)?$/;

function specialTokens(vocab: Record<string, number>, tokens: string[]): object[] {
  return tokens.filter((token) => token in vocab).map((content) => ({ content, id: vocab[content], special: true }));
}

function wordPiece(lines: string[], settings: Settings): object {
  const vocab = Object.fromEntries(lines.map((piece, id) => [piece, id]));
  return {
    added_tokens: specialTokens(vocab, ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]),
    normalizer: {
      type: "BertNormalizer",
      clean_text: true,
      handle_chinese_chars: settings.tokenize_chinese_chars ?? true,
      strip_accents: settings.strip_accents ?? null,
      lowercase: settings.do_lower_case ?? true,
    },
    pre_tokenizer: { type: "BertPreTokenizer" },
    model: { type: "WordPiece", vocab, unk_token: "[UNK]", continuing_subword_prefix: "##" },
    post_processor: { type: "BertProcessing", cls: ["[CLS]", vocab["[CLS]"]], sep: ["[SEP]", vocab["[SEP]"]] },
    decoder: null,
  };
}

function byteLevel(vocab: Record<string, number>, merges: string[], settings: Settings): object {
  return {
    added_tokens: specialTokens(vocab, ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]),
    normalizer: null,
    pre_tokenizer: { type: "ByteLevel", add_prefix_space: settings.add_prefix_space ?? false },
    model: { type: "BPE", vocab, merges: merges.filter((line) => line && !line.startsWith("#version")) },
    post_processor: { type: "RobertaProcessing", cls: ["<s>", vocab["<s>"]], sep: ["</s>", vocab["</s>"]] },
    decoder: null,
  };
}

async function definitionOf({
  name,
  unreachable,
  has,
  fetch,
}: Repository): Promise<{ definition: object; file: string }> {
  if (has("tokenizer.json")) {
    const file = await fetch("tokenizer.json");
    return { definition: await readJson(file), file };
  }
  const optional = async (path: string): Promise<Settings> => (has(path) ? readJson(await fetch(path)) : {});
  const lines = async (file: string): Promise<string[]> => (await readText(file)).replace(/\r?\n$/, "").split(/\r?\n/);
  const settings = await optional("tokenizer_config.json");
  const plain =
    PLAIN_TOKENIZER.test(`${settings.tokenizer_class ?? "BertTokenizer"}`) &&
    Object.keys(await optional("added_tokens.json")).length === 0;
  if (plain && has("vocab.txt")) {
    const file = await fetch("vocab.txt");
    return { definition: wordPiece(await lines(file), settings), file };
  }
  if (plain && has("vocab.json") && has("merges.txt")) {
    const file = await fetch("vocab.json");
    const vocab = (await readJson(file)) as Record<string, number>;
    return { definition: byteLevel(vocab, await lines(await fetch("merges.txt")), settings), file };
  }
  if (unreachable) throw unreachable;
  throw new MixtagError(
    "resource",
    `"${name}" has no tokenizer.json, nor a plain BERT or RoBERTa vocabulary.`,
    "Save its fast tokenizer into a folder with the model: `AutoTokenizer.from_pretrained(name).save_pretrained(folder)`.",
  );
}

/** What `build` makes of a repository's tokenizer, given as the contents of a tokenizer.json. */
export async function readTokenizer<Built>(
  repository: Repository,
  build: (definition: object) => Built,
): Promise<Built> {
  const { definition, file } = await definitionOf(repository);
  try {
    return build(definition);
  } catch (error) {
    const cause = `This is not a tokenizer that mixtag can run (${(error as Error).message}).`;
    throw new MixtagError("resource", cause, "Fetch it again, or choose another model.", { file });
  }
}
