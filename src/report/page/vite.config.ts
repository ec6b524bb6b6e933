import type { UserConfig } from "vite";

// One script and one style sheet, which ../html.ts puts inside each report.
export default {
  build: {
    outDir: "../../../dist/report",
    emptyOutDir: true,
    lib: { entry: "main.tsx", name: "report", formats: ["iife"], fileName: () => "page.js", cssFileName: "page" },
    license: { fileName: "LICENSES.md" },
    rolldownOptions: { output: { comments: { legal: true } } },
  },
} satisfies UserConfig;
