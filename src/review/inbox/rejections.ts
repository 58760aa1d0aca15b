import { commitTree } from "../../store/commit-tree.js";
import type { Base } from "../../store/git/base.js";
import { textOf } from "../../store/memory.js";
import { readTreeMemories } from "../../store/read-memories.js";
import type { Root } from "../../store/root.js";
import { folderTree, type Tree } from "../../store/tree.js";
import { isYamlMap, type YamlMap, type YamlValue } from "../../store/yaml/simple.js";
import { idsIn } from "./settle.js";

/** Where the team's verdicts are recorded: in the working tree, and on the base. */
export function judgingTrees(root: Root, base: Base | undefined): Tree[] {
  return [folderTree(root.dir), ...(base ? [commitTree(root, base.commit)] : [])];
}

/**
 * Says whether the team has turned down a fingerprint, going by the rounds' summaries: it was rejected, or it was
 * added and its memory is not there, because a reviewer deleted it.
 */
export function readRejections(trees: readonly Tree[]): (fingerprint: string) => boolean {
  const judges = trees.map((tree) => {
    const rounds = readTreeMemories(tree, ["rollout_summaries"]).memories;
    const rejected = new Set(
      rounds.flatMap(({ fields }) => entriesOf(fields.rejected)).map(({ fingerprint }) => fingerprint),
    );
    const added = rounds.flatMap(({ fields }) => entriesOf(fields.added));
    let ids: Set<string> | undefined;
    return (fingerprint: string): boolean => {
      const earlier = added.filter((entry) => entry.fingerprint === fingerprint);
      if (earlier.length > 0) ids ??= idsIn(tree);
      return rejected.has(fingerprint) || (earlier.length > 0 && !earlier.some(({ id }) => ids?.has(textOf(id))));
    };
  });
  return (fingerprint: string): boolean => judges.some((isRejected) => isRejected(fingerprint));
}

function entriesOf(list: YamlValue | undefined): YamlMap[] {
  return Array.isArray(list) ? list.filter(isYamlMap) : [];
}
