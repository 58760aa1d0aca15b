import { defineConfig } from "vitest/config";

const CLIENTS = "test/clients/*.test.ts";

export default defineConfig(({ mode }) => ({
  test: {
    // Only "npm run test:clients" runs the real agent clients.
    include: mode === "clients" ? [CLIENTS] : ["test/**/*.test.ts", `!${CLIENTS}`],
    setupFiles: ["test/support/isolate.ts"],
    // Tests start real processes; this only catches a hang.
    testTimeout: 120_000 * Math.max(1, Number(process.env.PROPERTY_SCALE ?? 1)),
    hookTimeout: 120_000,
  },
}));
