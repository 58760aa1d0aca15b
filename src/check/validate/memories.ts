import { activeMemories, type Memory, textOf } from "../../store/memory.js";
import { isYamlMap } from "../../store/yaml/simple.js";
import { isDurableMemory } from "./header.js";
import { oncePerRoot } from "./once-per-root.js";
import type { FieldPath } from "./rule.js";

interface Relation {
  type: string;
  to: string;
  at: FieldPath;
}

/** The readable memories of core, platform and learnings, in order of path. */
export const durableMemories = oncePerRoot(({ files }): Memory[] =>
  [...files.values()].filter(isDurableMemory).map(({ memory }) => memory as Memory),
);

/** The durable memories that agents are told: active, not replaced and not expired. */
export const currentMemories = oncePerRoot((checked): Memory[] => activeMemories(durableMemories(checked)));

/** The well-formed entries of `relations`; the schema reports the others. */
export function listRelations({ fields: { relations } }: Memory): Relation[] {
  if (!Array.isArray(relations)) return [];
  return relations.flatMap((entry, index) =>
    isYamlMap(entry) && textOf(entry.to) !== ""
      ? { type: textOf(entry.type), to: textOf(entry.to).normalize("NFC"), at: ["relations", index, "to"] }
      : [],
  );
}
