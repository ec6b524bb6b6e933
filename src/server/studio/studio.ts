import { parseWith } from "../../core/options.ts";
import { checkRecipe } from "../../node/host/recipe-options.ts";
import { openRunner } from "../../node/parallel/open.ts";
import { createGuard } from "../guard.ts";
import { type Listening, listen } from "../listen.ts";
import { createApp } from "./app.ts";
import { Learner } from "./learner.ts";
import { openProject } from "./migration.ts";
import { Models } from "./models.ts";
import { type StudioOptions, studioOptions } from "./options.ts";

/** Serves the labelling page for the project in the file `path`, which is made if it is not there. */
export async function studio(path: string, options: StudioOptions = {}): Promise<Listening> {
  const settings = parseWith(studioOptions, options);
  // Refuses an unsafe address before a project file is made.
  createGuard(settings);
  await checkRecipe(settings.recipe ?? "compact", settings.resources);
  const project = openProject(path);
  const models = new Models(project);
  const runner = await openRunner({ threads: 1 });
  const learner = new Learner(project, models, runner, settings);
  async function release(): Promise<void> {
    await learner.close();
    await runner.close();
    project.close();
  }
  const server = await listen(createApp({ project, models, learner }), settings).catch(async (error) => {
    await release();
    throw error;
  });
  learner.noteChange();
  return { url: server.url, close: (graceSeconds) => server.close(graceSeconds).then(release) };
}
