import { defineConfig } from "vitest/config";

/** Tests that need more than Node: Chromium, Valkey or Redis, or a download. */
const INTEGRATION = "test/**/*.integration.test.ts";

export default defineConfig({
  test: {
    testTimeout: 120_000,
    hookTimeout: 120_000,
    projects: [
      { extends: true, test: { name: "unit", include: ["test/**/*.test.ts"], exclude: [INTEGRATION] } },
      // A browser on a busy machine can lose a click. A test that fails twice fails the run.
      { extends: true, test: { name: "integration", include: [INTEGRATION], retry: 1 } },
    ],
  },
});
