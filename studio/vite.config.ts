import type { UserConfig } from "vite";

export default { build: { outDir: "../dist/studio", emptyOutDir: true } } satisfies UserConfig;
