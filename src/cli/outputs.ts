import { existsSync } from "node:fs";
import { access, constants, stat } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { MixtagError } from "../core/errors.ts";
import { fileError } from "../node/io/files.ts";
import { refuseOverwrite, STANDARD } from "../node/io/streams.ts";

/** Finds out before training, rather than after it, that the model cannot be written. */
export async function checkModelOutput(output: string, inputs: readonly (string | undefined)[]): Promise<void> {
  if (output === STANDARD || /[\\/]$/.test(output) || (await stat(output).catch(() => {}))?.isDirectory()) {
    throw new MixtagError("usage", "A model is written to one file.", "Name it, as in -o mine.mixtag.", {
      file: output,
    });
  }
  await refuseOverwrite(output, inputs);
  let folder = dirname(resolve(output));
  while (!existsSync(folder) && folder !== dirname(folder)) folder = dirname(folder);
  await access(`${folder}/.`, constants.W_OK).catch((error) => Promise.reject(fileError(error, output, "output")));
}
