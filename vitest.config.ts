import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

// The tests reach no https server, and loading extra certificates slows the start of every Node process.
if (!process.argv.includes("clients")) delete process.env.NODE_EXTRA_CA_CERTS;
// With one glibc arena and a small young heap the workers stay small, and so do the costs of their thousands of forks.
process.env.MALLOC_ARENA_MAX = "1";

/** These need more than Node and git, so each has an npm script of its own. */
const SUITES: Record<string, string> = { clients: "test/clients/*.test.ts", page: "test/page/*.test.ts" };

export default defineConfig(({ mode }) => ({
  test: {
    include: SUITES[mode] ? [SUITES[mode]] : ["test/**/*.test.ts", ...Object.values(SUITES).map((glob) => `!${glob}`)],
    // Workers are reused, so the product is loaded and warmed up once in each; isolate.ts keeps the files apart.
    isolate: false,
    // One more than the cores, since each worker waits for its processes and stand-in servers at times.
    maxWorkers: availableParallelism() + 1,
    execArgv: ["--max-semi-space-size=4"],
    setupFiles: ["test/support/isolate.ts"],
    // Tests start real processes; this only catches a hang.
    testTimeout: 120_000 * Math.max(1, Number(process.env.PROPERTY_SCALE ?? 1)),
    hookTimeout: 120_000,
  },
}));
