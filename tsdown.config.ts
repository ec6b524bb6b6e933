import { defineConfig } from "tsdown";

const common = { platform: "node", fixedExtension: false } as const;
const library = { index: "src/index.ts", node: "src/node.ts" };

// Every file lands directly in dist/, so `new URL("../models/…", import.meta.url)` holds in any chunk.
const code = { ...common, name: "code", dts: false, define: { IN_DIST: "true" } } as const;

/**
 * Node takes about a millisecond to find and link each module, so what `mixtag tag` loads with the default model is
 * gathered into three chunks. Each holds these files and all that they import.
 */
const START_UP = [
  { name: "read-ahead", test: /src.node.io.bundled-model\.ts$/ },
  { name: "tagging", test: /src.(?:node.host.models|models.neural.compact.model|corpus.formats.record-writers)\.ts$/ },
  { name: "command", test: /src.(?:cli.program|cli.commands.tag|corpus.formats.(?:lines|highlighted))\.ts$/ },
];

export default defineConfig([
  {
    ...code,
    entry: { ...library, workerd: "src/workerd.ts" },
    // Leaves dist/studio, which Vite builds.
    clean: ["dist/*.js"],
    // Loading zod's hundred files would be a third of a program's start. The declarations still name the package.
    deps: { alwaysBundle: [/^zod/], onlyBundle: false, neverBundle: ["./kernels.wasm"] },
    copy: ["src/kernels.wasm"],
  },
  // The command and the threads are built apart, so that the library stays in the small chunks that suit a page's bundler.
  {
    ...code,
    entry: {
      cli: "src/cli/main.ts",
      "job-thread": "src/node/parallel/thread.ts",
      "pool-thread": "src/node/host/pool-thread.ts",
    },
    clean: false,
    deps: { alwaysBundle: [/^zod/, /^entities/, "commander", "emoji-regex"], onlyBundle: false },
    checks: { ineffectiveDynamicImport: false },
    outputOptions: { chunkFileNames: "cli-[name]-[hash].js", codeSplitting: { groups: START_UP } },
  },
  { ...common, name: "types", entry: library, clean: ["dist/*.d.ts"], dts: { emitDtsOnly: true } },
]);
