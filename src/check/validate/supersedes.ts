import { readInherited } from "../../store/inherited.js";
import { textOf } from "../../store/memory.js";
import type { MemoryFile } from "../../store/memory-file.js";
import { findExtended } from "../../store/origins.js";
import { isDurableMemory } from "./header.js";
import { oncePerRoot } from "./once-per-root.js";
import type { CheckedRoot, FieldPath } from "./rule.js";

interface Superseded {
  id: string;
  at: FieldPath;
}

/** The ids that a durable memory replaces, each with its place in the header. */
export function listSuperseded(file: MemoryFile): Superseded[] {
  if (!file.memory?.supersedes.length || !isDurableMemory(file)) return [];
  return file.memory.supersedes.map((id, index) => ({ id, at: ["supersedes", index] }));
}

export function looksLikePath(id: string): boolean {
  return /[/\\]|\.md$/i.test(id);
}

/** The entries of `supersedes` that name no file of the root. */
export function findUnknownSuperseded(checked: CheckedRoot): Array<Superseded & { path: string }> {
  const ids = knownIds(checked);
  return [...checked.files.values()].flatMap((file) =>
    listSuperseded(file).flatMap((entry) => (ids.has(entry.id) ? [] : { ...entry, path: file.path })),
  );
}

/** While an extended root is missing, any id may be one of its own; `missing-extends` reports that instead. */
export const knownIds = oncePerRoot(({ root, files }): Pick<Set<string>, "has"> => {
  const { origins, warnings } = findExtended(root);
  if (warnings.length > 0) return { has: (id: string): boolean => !looksLikePath(id) };
  return new Set([...[...files.values()].map(idOf), ...readInherited(origins).memories.map(({ id }) => id)]);
});

// A broken file has its own finding, and should not cause one in every file that names it.
function idOf({ memory, fields, problem, text }: MemoryFile): string {
  if (memory) return memory.id;
  const typed = problem ? /^id: +["']?([^\s"']+)/m.exec(text)?.[1] : fields?.id;
  return textOf(typed).normalize("NFC");
}
