import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import type { Plugin } from "rolldown";

export const PARSER_PACKAGES = ["go", "java", "python", "rust"].map((name) => `node_modules/@ast-grep/lang-${name}`);

const PLATFORMS = {
  "darwin-arm64": "macOS-ARM64",
  "darwin-x64": "macOS-X64",
  "linux-arm64": "Linux-ARM64",
  "linux-x64": "Linux-X64",
  "win32-x64": "Windows-X64",
};

/** The part of our lock file that a scaffolded CI job installs; see templates/ci/install-engine.sh. */
function writeEngineLock(folder: string): void {
  const { packages } = JSON.parse(readFileSync("package-lock.json", "utf8"));
  const ofEngine = (all: object): object =>
    Object.fromEntries(Object.entries(all).filter(([name]) => name.includes("@ast-grep/")));
  const manifest = { dependencies: ofEngine({ ...packages[""].dependencies, ...packages[""].devDependencies }) };
  const lock = { lockfileVersion: 3, packages: { "": manifest, ...ofEngine(packages) } };
  mkdirSync(folder, { recursive: true });
  writeFileSync(`${folder}/package.json`, JSON.stringify(manifest));
  writeFileSync(`${folder}/package-lock.json`, JSON.stringify(lock));
}

/** The grammars' packages have install scripts and hold their C sources, so only their built parsers are shipped. */
export function copyParsers(): Plugin {
  return {
    name: "copy-parsers",
    writeBundle(): void {
      writeEngineLock("dist/engine/packages");
      for (const folder of PARSER_PACKAGES)
        for (const [ours, theirs] of Object.entries(PLATFORMS))
          cpSync(
            `${folder}/prebuilds/prebuild-${theirs}/parser.so`,
            `dist/parsers/${folder.split("-").at(-1)}-${ours}.so`,
          );
    },
  };
}
