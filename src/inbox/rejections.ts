import { textOf } from "../store/memory.js";
import { readTreeMemories } from "../store/read-memories.js";
import type { Tree } from "../store/tree.js";
import { isYamlMap } from "../store/yaml/simple.js";

/** The fingerprints of what the team has rejected, from the rounds' summaries. */
export function readRejections(trees: readonly Tree[]): Set<string> {
  const rounds = trees.flatMap((tree) => readTreeMemories(tree, ["rollout_summaries"]).memories);
  const rejections = rounds.flatMap(({ fields: { rejected } }) => (Array.isArray(rejected) ? rejected : []));
  return new Set(rejections.filter(isYamlMap).map(({ fingerprint }) => textOf(fingerprint)));
}
