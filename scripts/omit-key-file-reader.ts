import type { Plugin } from "rolldown";

const EMPTY = "\0omitted-key-file-reader";

/** secretlint's preset loads 0.9 MB of cryptography to open `.p12` files. It is only ever given text here. */
export function omitKeyFileReader(): Plugin {
  return {
    name: "omit-key-file-reader",
    resolveId: (source, importer, { kind }): string | undefined =>
      kind === "dynamic-import" && source.startsWith(".") && importer?.includes("@secretlint") ? EMPTY : undefined,
    load: (id): string | undefined => (id === EMPTY ? "export {};" : undefined),
  };
}
