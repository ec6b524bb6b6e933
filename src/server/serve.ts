// The HTTP service. A request passes listen.ts and guard.ts (shared with the studio), is checked by the routes of
// app.ts, and waits in dispatcher.ts for a thread that holds the model.

import { availableParallelism } from "node:os";
import { MixtagError } from "../core/errors.ts";
import { type Control, parseWith, refuseUnused } from "../core/options.ts";
import { checkNames } from "../evaluate/select.ts";
import { type LoadOptions, load } from "../node/host/models.ts";
import { MOST_OPEN } from "../node/parallel/jobs/job.ts";
import type { ThreadRunner } from "../node/parallel/threads.ts";
import { labelsGiven } from "../rules/rules.ts";
import type { ModelSource } from "../tagger/load.ts";
import { tagOptions } from "../tagger/options.ts";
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

/** Checks a model, adds the lists to it, and has the threads open it. This thread keeps only its details. */
async function install(
  runner: ThreadRunner,
  name: string,
  source: Source,
  loading: LoadOptions,
): Promise<ModelDetails> {
  const tagger = await load(source instanceof Tagger ? await source.toBytes() : source, loading);
  const bytes = await tagger.toBytes();
  const model = await runner.share(bytes);
  await Promise.all(Array.from({ length: DEPTH * runner.threads }, () => runner.run("answer", { model, texts: [] })));
  const { kind, recipe } = tagger.data;
  return { name, kind, recipe: recipe.name, labels: [...tagger.labels], bytes: bytes.length, sha256: model };
}

/** Starts the HTTP service, once its models are ready. */
export async function serve(options: ServeOptions = {}, control: Control = {}): Promise<Service> {
  const { model: _model, models: _models, gazetteer, ignore, fuzzy, retype, ...plain } = options;
  const lists = { gazetteer, ignore, fuzzy, retype };
  const settings = parseWith(serveOptions, plain);
  const sources = sourcesOf(options);
  if ((options.maxBatch ?? 0) > settings.maxQueue) refuseUnused({ maxBatch: true }, "above --max-queue", "Raise both.");
  const tagging = tagOptions.strip().parse(settings);
  // A batch that could never fit the queue is too large, not a reason to try again.
  settings.maxBatch = Math.min(settings.maxBatch, settings.maxQueue);
  const [{ ThreadRunner }, { createApp }, { listen }] = await Promise.all([
    import("../node/parallel/threads.ts"),
    import("./app.ts"),
    import("./listen.ts"),
  ]);
  const runner = new ThreadRunner(settings.threads ?? Math.max(1, availableParallelism() - 1), DEPTH);
  try {
    const models: ModelDetails[] = [];
    for (const [name, source] of sources) models.push(await install(runner, name, source, { ...lists, ...control }));
    for (const details of models) checkNames(labelsGiven(details, tagging.values), { labels: tagging.labels });
    const dispatcher = new Dispatcher((input) => runner.run("answer", input), DEPTH * runner.threads);
    const { url, close } = await listen(createApp(models, dispatcher, { ...settings, tagging }, control), settings);
    return { url, models, close: (graceSeconds) => close(graceSeconds).then(() => runner.close()) };
  } catch (error) {
    await runner.close();
    throw error;
  }
}
