import { MixtagError } from "../../core/errors.ts";
import type { Checkpoint, Classifier, FineTuning, PieceTokenizer, Scorer } from "../../core/model/classifier.ts";
import type { Control } from "../../core/options.ts";
import type { GraphOutput } from "./bert-graph.ts";
import { openCheckpoint } from "./checkpoint.ts";
import { compiledGraph } from "./compile.ts";
import { multipliesBytes } from "./processor.ts";
import { openRepository } from "./repository.ts";
import { onnxRuntime, Session } from "./session.ts";
import { HubTokenizer } from "./tokenizer.ts";
import { readTokenizer } from "./tokenizer-files.ts";

/** Exact ones first. */
export const CLASSIFIER_EXPORTS = [
  "onnx/model.onnx",
  "model.onnx",
  "onnx/model_quantized.onnx",
  "model_quantized.onnx",
];

function scorerOf(session: Session, [open, close]: PieceTokenizer["frame"]): Scorer {
  return async (sequences, signal) => {
    const framed = sequences.map((ids) => [open, ...ids, close]);
    const scores = new Array<Float32Array>(framed.length);
    for await (const [index, logits] of session.run(framed, signal)) {
      const tags = logits.length / framed[index].length;
      scores[index] = logits.subarray(tags, -tags);
    }
    return scores;
  };
}

/** Opens a token classifier: a checkpoint with a head of its own, or a base and its `tuning`. */
export async function openClassifier(
  base: Checkpoint,
  tuning?: FineTuning,
  control: Control & { threads?: number } = {},
): Promise<Classifier> {
  await onnxRuntime();
  const repository = await openRepository(base, control);
  const tokenizer = await readTokenizer(repository, (definition) => new HubTokenizer(definition));
  const weights = await openCheckpoint(repository, { ...base, exports: tuning ? [] : CLASSIFIER_EXPORTS }, control);
  const { architecture, capacity } = weights;
  const open = async (graph: string): Promise<Scorer> => {
    const settings = { output: "logits", batched: !!architecture, threads: control.threads } as const;
    return scorerOf(await Session.open(graph, settings), tokenizer.frame);
  };
  if (!architecture) return { tokenizer, capacity, score: await open(weights.file) };

  const { depth } = tuning ?? architecture;
  if (!(depth >= 1 && depth <= architecture.depth)) {
    const cause = `The model keeps ${depth} layers, and "${base.name}" has ${architecture.depth}.`;
    throw new MixtagError("model", cause, "Build the model again, on this base.");
  }
  const compile = async (precision: GraphOutput["precision"]): Promise<Scorer> =>
    open(await compiledGraph(weights, architecture, { layers: [depth], name: "logits", precision, tuning }, control));
  if (tuning) return { tokenizer, capacity, score: await compile("rotatedUint8") };
  // Others' classifiers are to give what they give elsewhere, and 8 bits alone would change some entities.
  const score = await compile("float32");
  return { tokenizer, capacity, score, draft: (await multipliesBytes()) ? await compile("rotatedUint8") : undefined };
}
