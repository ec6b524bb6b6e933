// A trial's data travels in the container that models use: it holds typed arrays, and equal data gives equal bytes.
import { decodeModel, encodeModel } from "../../../core/model/file.ts";
import type { ModelData } from "../../../core/model/model.ts";

export function pack(contents: object): Promise<Uint8Array> {
  return encodeModel(contents as ModelData);
}

export async function unpack<Contents>(bytes: Uint8Array): Promise<Contents> {
  return (await decodeModel(bytes)) as Contents;
}
