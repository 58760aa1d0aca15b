import { chmodSync } from "node:fs";
import { defineConfig } from "rolldown";
import manifest from "./package.json" with { type: "json" };
import { copyParsers, PARSER_PACKAGES } from "./scripts/copy-parsers.js";
import { thirdPartyNotices } from "./scripts/third-party-notices.js";
import { trimSecretlint } from "./scripts/trim-secretlint.js";

// Its main file is UMD, whose own `require` calls a bundler cannot follow.
const resolve = { alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" } };

// What src/text/on-demand.ts loads. Each is an entry, so that the command line finds it beside its own files.
const onDemand = { "yaml-library": "yaml", "ajv-2019": "ajv/dist/2019.js", "ajv-2020": "ajv/dist/2020.js" };
const loadBundled = (code: string): string =>
  Object.entries(onDemand).reduce(
    (rest, [file, name]) => rest.replace(`load("${name}")`, `load("./${file}.cjs")`),
    code,
  );

// Each of these makes one chunk with all that it imports, since every file costs time to load.
// What a hook shares with a search belongs in "start", or every hook would load all of "reading".
const groups = [
  {
    name: "start",
    test: /src[\\/](?:cli[\\/](?:main|command)|store[\\/](?:trust|write[\\/]whole-file|instructions[\\/]team-text)|text[\\/](?:dates|list|shell)|search[\\/]storage[\\/]stamps)\.ts$/,
    priority: 4,
  },
  { name: "reading", test: /src[\\/](?:search[\\/](?:search|with-index)|store[\\/]view)\.ts$/, priority: 3 },
  {
    name: "hook",
    test: /src[\\/](?:cli[\\/]commands[\\/]serve|session[\\/]hook|store[\\/]instructions[\\/]places)\.ts$/,
    priority: 2,
  },
  { name: "context", test: /src[\\/]session[\\/]context\.ts$/, priority: 1 },
];

// The command line bundles its dependencies, to start sooner. Each dynamic import is a chunk, so a command loads only what it uses.
export default defineConfig([
  {
    // CommonJS, because Node starts it about 10 ms sooner than a module, and hooks pay that on every prompt.
    input: { memrepo: "src/cli/memrepo.ts", ...onDemand },
    platform: "node",
    resolve,
    plugins: [
      trimSecretlint(),
      { name: "on-demand", transform: { filter: { id: /on-demand\.ts$/ }, handler: loadBundled } },
      // The command line holds the whole library, so its list covers both bundles.
      thirdPartyNotices("dist/THIRD-PARTY-NOTICES.md", PARSER_PACKAGES),
      copyParsers(),
      // npm 10 does not set the mode itself in a global install from git.
      { name: "executable", writeBundle: (): void => chmodSync("dist/cli/memrepo.cjs", 0o755) },
    ],
    output: {
      dir: "dist/cli",
      cleanDir: true,
      format: "cjs",
      entryFileNames: "[name].cjs",
      chunkFileNames: "[name].cjs",
      dynamicImportInCjs: false,
      codeSplitting: { groups },
      minify: { mangle: false },
    },
  },
  {
    // A build of its own shares no chunk with the command line, so the engine starts with one file.
    input: { engine: "src/check/guards/engine.ts" },
    platform: "node",
    output: { dir: "dist/engine", format: "cjs", entryFileNames: "[name].cjs" },
  },
  {
    input: { page: "src/health/report/page/main.ts" },
    platform: "browser",
    plugins: [thirdPartyNotices("dist/report/THIRD-PARTY-NOTICES.md")],
    output: { dir: "dist/report", format: "iife", minify: true },
  },
  {
    input: "src/index.ts",
    external: Object.keys(manifest.dependencies).map((name) => new RegExp(`^${name}(?:/|$)`)),
    platform: "node",
    resolve,
    plugins: [trimSecretlint()],
    output: { dir: "dist/lib", cleanDir: true, format: "esm", chunkFileNames: "[name].js" },
  },
]);
