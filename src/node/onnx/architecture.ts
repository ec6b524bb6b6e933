// What a Hugging Face config.json says of a transformer.
import * as z from "zod";

/** A BERT-like encoder, which bert-graph.ts can compile. */
export interface Architecture {
  depth: number;
  heads: number;
  epsilon: number;
  /** The row of the position table that the first piece takes. */
  firstPosition: number;
  /** Whether it adds a vector for the segment. */
  segments: boolean;
}

/** These count positions from just past their padding id. */
const ROBERTAS = ["roberta", "xlm-roberta", "camembert"];
const FAMILIES = ["bert", "distilbert", ...ROBERTAS];
/** Attention's cost grows with the square of the length, and a name's context is near it. */
const MOST_POSITIONS = 512;

const count = z.int().positive();
const bert = z
  .object({
    hidden_act: z.literal("gelu").optional(),
    position_embedding_type: z.literal("absolute").nullish(),
    is_decoder: z.literal(false).optional(),
    num_hidden_layers: count,
    num_attention_heads: count,
    layer_norm_eps: z.number().gt(0).lt(1).default(1e-12),
  })
  .transform((config) => ({
    depth: config.num_hidden_layers,
    heads: config.num_attention_heads,
    epsilon: config.layer_norm_eps,
    segments: true,
  }));
const distilbert = z
  .object({ activation: z.literal("gelu").optional(), n_layers: count, n_heads: count })
  .transform((config) => ({ depth: config.n_layers, heads: config.n_heads, epsilon: 1e-12, segments: false }));

function firstPositionOf({ model_type, pad_token_id }: Record<string, unknown>): number {
  return ROBERTAS.includes(`${model_type}`) ? Number(pad_token_id ?? 1) + 1 : 0;
}

/** The architecture, or else why mixtag cannot compile it. */
export function architectureOf(config: Record<string, unknown>): Architecture | string {
  if (!FAMILIES.includes(`${config.model_type}`)) {
    return `its model_type is ${JSON.stringify(config.model_type)}, and mixtag compiles only ${FAMILIES.join(", ")}`;
  }
  const { data, error } = (config.model_type === "distilbert" ? distilbert : bert).safeParse(config);
  if (data) return { ...data, firstPosition: firstPositionOf(config) };
  const field = `${error.issues[0].path[0] as string}`;
  return `its ${field} is ${JSON.stringify(config[field]) ?? "missing"}, which mixtag cannot compile`;
}

/** The most pieces in a sequence, between the two that frame it. */
export function capacityOf(config: Record<string, unknown>): number {
  const positions = count.safeParse(config.max_position_embeddings).data ?? Number.POSITIVE_INFINITY;
  return Math.min(positions - firstPositionOf(config), MOST_POSITIONS) - 2;
}
