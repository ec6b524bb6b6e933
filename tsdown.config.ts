import { defineConfig } from "tsdown";

const common = { platform: "node", fixedExtension: false } as const;
const library = { index: "src/index.ts", node: "src/node.ts" };

// Every file lands directly in dist/, so `new URL("../models/…", import.meta.url)` holds in any chunk.
const code = { ...common, name: "code", dts: false, define: { IN_DIST: "true" } } as const;

/**
 * Node takes about a millisecond to find and link each module, so what `mixtag tag` loads with the default model is
 * gathered into two chunks. Each holds these files and all that they import. src/cli/main.ts names the second.
 */
const START_UP = [
  { name: "read-ahead", test: /src.node.io.(?:bundled-model|cache-folder)\.ts$/ },
  {
    name: "tagging",
    test: /src.(?:cli.program|cli.commands.tag|models.neural.compact.model|corpus.formats.(?:record-writers|lines|highlighted))\.ts$/,
  },
];

export default defineConfig([
  {
    ...code,
    entry: {
      ...library,
      workerd: "src/workerd.ts",
      "job-thread": "src/node/parallel/thread.ts",
      "pool-thread": "src/node/host/pool-thread.ts",
    },
    // Leaves dist/studio, which Vite builds.
    clean: ["dist/*.js", "dist/*.cjs"],
    // Loading zod's hundred files would be a third of a program's start. The declarations still name the package.
    deps: { alwaysBundle: [/^zod/], onlyBundle: false, neverBundle: ["./kernels.wasm"] },
    copy: ["src/kernels.wasm", "src/cli/cli.js", "src/node/parallel/start-job-thread.cjs"],
  },
  // The command is built apart, so that the library stays in the small chunks that suit a page's bundler.
  {
    ...code,
    entry: { cli: "src/cli/main.ts" },
    format: "cjs",
    clean: false,
    deps: { alwaysBundle: [/^zod/, /^entities/, "commander", "emoji-regex"], onlyBundle: false },
    checks: { ineffectiveDynamicImport: false, legacyCjs: false },
    outputOptions: {
      chunkFileNames: "cli-[name].cjs",
      codeSplitting: { groups: START_UP },
      comments: false,
      // Cached bytecode cannot call `import()`.
      dynamicImportInCjs: false,
    },
  },
  { ...common, name: "types", entry: library, clean: ["dist/*.d.ts"], dts: { emitDtsOnly: true } },
]);
