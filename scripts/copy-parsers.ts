import { cpSync } from "node:fs";
import type { Plugin } from "rolldown";

export const PARSER_PACKAGES = ["go", "java", "python", "rust"].map((name) => `node_modules/@ast-grep/lang-${name}`);

const PLATFORMS = {
  "darwin-arm64": "macOS-ARM64",
  "darwin-x64": "macOS-X64",
  "linux-arm64": "Linux-ARM64",
  "linux-x64": "Linux-X64",
  "win32-x64": "Windows-X64",
};

/** The grammars' packages have install scripts and hold their C sources, so only their built parsers are shipped. */
export function copyParsers(): Plugin {
  return {
    name: "copy-parsers",
    writeBundle(): void {
      for (const folder of PARSER_PACKAGES)
        for (const [ours, theirs] of Object.entries(PLATFORMS))
          cpSync(
            `${folder}/prebuilds/prebuild-${theirs}/parser.so`,
            `dist/parsers/${folder.split("-").at(-1)}-${ours}.so`,
          );
    },
  };
}
