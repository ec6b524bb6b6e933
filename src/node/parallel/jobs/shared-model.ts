import { viewModel } from "../../../core/model/file.ts";
import { Tagger } from "../../../tagger/tagger.ts";
import { nodeHost } from "../../host/host.ts";

/** Opens a blob in place, so that threads hold one copy of a model between them. Its submitter has checked it. */
export function openShared(bytes: Uint8Array): Promise<Tagger> {
  return Tagger.open(viewModel(bytes), nodeHost);
}
