import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    setupFiles: ["test/support/isolate.ts"],
    // Tests start real processes; this only catches a hang.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
