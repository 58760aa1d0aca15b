import { defineConfig } from "rolldown";
import { thirdPartyNotices } from "./scripts/third-party-notices.js";

// Dependencies are bundled, and each dynamic import is a chunk, so a command loads only what it uses.
export default defineConfig([
  {
    // CommonJS, because Node starts it about 10 ms sooner than a module, and hooks pay that on every prompt.
    input: "src/cli/memrepo.ts",
    platform: "node",
    // The command line holds the whole library, so its list covers both bundles.
    plugins: [thirdPartyNotices("dist/THIRD-PARTY-NOTICES.md")],
    output: {
      dir: "dist/cli",
      cleanDir: true,
      format: "cjs",
      entryFileNames: "[name].cjs",
      chunkFileNames: "[name].cjs",
      minify: { mangle: false },
    },
  },
  {
    input: "src/index.ts",
    platform: "node",
    output: { dir: "dist/lib", cleanDir: true, format: "esm", chunkFileNames: "[name].js" },
  },
]);
