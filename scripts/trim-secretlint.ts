import type { Plugin } from "rolldown";

const EMPTY = "\0omitted-key-file-reader";

/** secretlint's preset loads 0.9 MB of cryptography to open `.p12` files. It is only ever given text here. */
export function trimSecretlint(): Plugin {
  return {
    name: "trim-secretlint",
    resolveId: (source, importer, { kind }): string | undefined =>
      kind === "dynamic-import" && source.startsWith(".") && importer?.includes("@secretlint") ? EMPTY : undefined,
    load: (id): string | undefined => (id === EMPTY ? "export {};" : undefined),
    // The preset's copy of lodash calls a deprecated part of Node, which warns, and works the same without it.
    transform: {
      filter: { id: /@secretlint/ },
      handler: (code): string => code.replace(/freeProcess\.binding\(["']util["']\)/g, "undefined"),
    },
  };
}
