import { nativeCall } from "./native-calls.ts";

/** The packages that are optional or hold native code. */
interface Unbundled {
  bullmq: typeof import("bullmq");
  ioredis: typeof import("ioredis");
  libsql: { default: typeof import("libsql") };
  "onnxruntime-node": typeof import("onnxruntime-node");
}

/** Imports a package where it is installed. Bundlers cannot follow a name in a variable, so none tries to carry it. */
export function importUnbundled<Name extends keyof Unbundled>(name: Name): Promise<Unbundled[Name]> {
  return nativeCall(() => import(/* webpackIgnore: true */ /* @vite-ignore */ name));
}
