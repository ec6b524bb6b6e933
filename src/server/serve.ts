import { availableParallelism } from "node:os";
import { MixtagError } from "../errors.ts";
import { decodeModel, encodeModel } from "../model/file.ts";
import type { ModelSource } from "../model/load.ts";
import { nodeHost } from "../node/host.ts";
import { MOST_OPEN } from "../node/jobs/job.ts";
import type { ThreadRunner } from "../node/jobs/threads.ts";
import { readModel } from "../node/models.ts";
import { type Control, parseWith } from "../options.ts";
import type { Lists } from "../rules/options.ts";
import { addLists, labelsGiven } from "../rules/rules.ts";
import { Tagger } from "../tagger/tagger.ts";
import { Dispatcher } from "./dispatcher.ts";
import type { Listening } from "./listen.ts";
import { type ServeOptions, serveOptions } from "./options.ts";
import type { ModelDetails } from "./schemas.ts";

export interface Service extends Listening {
  /** The default comes first. */
  models: ModelDetails[];
}

type Source = ModelSource | Tagger | undefined;

/** Jobs that a thread holds, so that it has the next while this one is busy with HTTP. */
const DEPTH = 2;

function sourcesOf({ model, models = {} }: ServeOptions): [name: string, source: Source][] {
  const sources: [string, Source][] = Object.entries(models);
  const refuse = (cause: string, remedy: string): never => {
    throw new MixtagError("usage", cause, remedy);
  };
  if (model && Object.hasOwn(models, "default"))
    refuse('Two models are named "default".', "Rename the one in --models.");
  if (model || sources.length === 0) sources.unshift(["default", model]);
  if (sources.length > MOST_OPEN) refuse(`A service holds up to ${MOST_OPEN} models.`, "Start another for the rest.");
  return sources;
}

/** Checks a model and has the threads open it. This thread never runs it. */
async function install(runner: ThreadRunner, name: string, source: Source, lists: Lists): Promise<ModelDetails> {
  const located = typeof source === "string" || source instanceof URL;
  let bytes: Uint8Array;
  if (source === undefined) bytes = await nodeHost.bundledModel();
  else if (located) bytes = await readModel(source);
  else bytes = source instanceof Tagger ? await source.toBytes() : new Uint8Array(source);
  let data = await decodeModel(bytes, located ? { file: `${source}` } : undefined);
  if (lists.gazetteer || lists.ignore) {
    data = addLists(data, lists);
    bytes = await encodeModel(data);
  }
  const model = await runner.share(bytes);
  await Promise.all(Array.from({ length: DEPTH * runner.threads }, () => runner.run("tag", { model, posts: [] })));
  return {
    name,
    kind: data.kind,
    recipe: data.recipe.name,
    labels: labelsGiven(data),
    bytes: bytes.length,
    sha256: model,
  };
}

/** Starts the HTTP service, once its models are ready. */
export async function serve(options: ServeOptions = {}, control: Control = {}): Promise<Service> {
  const { model: _model, models: _models, gazetteer, ignore, fuzzy, ...plain } = options;
  const settings = parseWith(serveOptions, plain);
  const sources = sourcesOf(options);
  // A batch that could never fit the queue is too large, not a reason to try again.
  settings.maxBatch = Math.min(settings.maxBatch, settings.maxQueue);
  const [{ ThreadRunner }, { createApp }, { listen }] = await Promise.all([
    import("../node/jobs/threads.ts"),
    import("./app.ts"),
    import("./listen.ts"),
  ]);
  const { readLists } = await import("../node/name-files.ts");
  const lists = await readLists({ gazetteer, ignore, fuzzy });
  const runner = new ThreadRunner(settings.threads ?? Math.max(1, availableParallelism() - 1), DEPTH);
  try {
    const models: ModelDetails[] = [];
    for (const [name, source] of sources) models.push(await install(runner, name, source, lists));
    const dispatcher = new Dispatcher((input) => runner.run("tag", input), DEPTH * runner.threads);
    const { url, close } = await listen(createApp(models, dispatcher, settings, control), settings);
    return { url, models, close: (graceSeconds) => close(graceSeconds).then(() => runner.close()) };
  } catch (error) {
    await runner.close();
    throw error;
  }
}
