import { posix } from "node:path";
import { editFields } from "../../../store/edit-fields.js";
import { MEMORIES } from "../../../store/layout.js";
import { type Memory, supersededIds, textOf } from "../../../store/memory.js";
import { projectPath } from "../../../store/root.js";
import { isDurableMemory } from "../header.js";
import { quote } from "../rule.js";
import { looksLikePath } from "../supersedes.js";
import { isWaived } from "../waivers.js";
import { replaceItem } from "./edit-list.js";
import type { DurableFile, Edit, Mender } from "./mender.js";
import { setValue } from "./values.js";

export const mendSupersedesPaths: Mender = ({ root, files, hasFinding }) => {
  const memories = files.flatMap(({ memory }) => memory ?? []);
  const byId = groupBy(memories, ({ id }) => [id]);
  const byPath = groupBy(memories, ({ path }) => [
    path,
    posix.relative(MEMORIES, path),
    projectPath(root, path),
    posix.basename(path),
  ]);

  // A path that could mean two memories is left for a person.
  function findId(typed: string, from: string): string | undefined {
    const path = posix.normalize(typed.replaceAll("\\", "/").replace(/(?<!\.md)$/i, ".md"));
    const beside = byPath.get(posix.join(posix.dirname(from), path));
    const [memory, ...others] = beside ?? byPath.get(path.replace(/^\//, "")) ?? [];
    return memory && others.length === 0 && byId.get(memory.id)?.length === 1 ? memory.id : undefined;
  }

  return ({ path, memory }: DurableFile): Edit[] => {
    const { supersedes } = memory.fields;
    if (!hasFinding(path, "supersedes-path")) return [];
    const items = Array.isArray(supersedes)
      ? supersedes.map((item) => textOf(item).normalize("NFC"))
      : memory.supersedes;
    const ids = items.map(
      (item) => (looksLikePath(item) && !byId.has(item) && findId(item, path.normalize("NFC"))) || item,
    );
    return ids.flatMap((id, index) => {
      if (id === items[index]) return [];
      const apply = (bytes: Buffer): Buffer =>
        Array.isArray(supersedes)
          ? replaceItem(bytes, ["supersedes", index], id)
          : editFields(path, bytes, { supersedes: ids });
      return { message: `supersedes ${quote(items[index])} becomes the id ${quote(id)}.`, apply };
    });
  };
};

export const mendSupersededStatus: Mender = ({ files, policy }) => {
  const memories = files.filter(isDurableMemory).flatMap(({ memory }) => memory ?? []);
  const byId = groupBy(memories, ({ id }) => [id]);
  const superseded = supersededIds(memories);
  const isWanted = policy.allowed_statuses.includes("superseded") && policy.rules["superseded-active"] !== "off";

  // In a circle nobody can tell which memory is the newer one.
  function isInCircle(id: string): boolean {
    const olderThan = (newer: string): string[] => byId.get(newer)?.flatMap(({ supersedes }) => supersedes) ?? [];
    const reached = new Set(olderThan(id));
    for (const next of reached) for (const older of olderThan(next)) reached.add(older);
    return reached.has(id);
  }

  return (file: DurableFile): Edit[] => {
    const { id, status } = file.memory;
    const isStale = isWanted && status === "active" && superseded.has(id) && !isWaived(file, "superseded-active");
    return isStale && byId.get(id)?.length === 1 && !isInCircle(id) ? [setValue(file, "status", "superseded")] : [];
  };
};

function groupBy(memories: readonly Memory[], keysOf: (memory: Memory) => string[]): Map<string, Memory[]> {
  const groups = new Map<string, Memory[]>();
  for (const memory of memories) {
    for (const key of new Set(keysOf(memory).map((typed) => typed.normalize("NFC")))) {
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key)?.push(memory);
    }
  }
  return groups;
}
