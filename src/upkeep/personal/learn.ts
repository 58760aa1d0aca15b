import type { Memory } from "../../store/memory.js";
import type { Stage } from "../../store/plan.js";
import type { Root } from "../../store/root.js";
import { isLearnt, renderSealed } from "../../store/sealed.js";
import { entryFields, entryPath, findEntries, findUnsafe, type PersonaEntry } from "./entries.js";
import { latestOf, type Pattern } from "./patterns.js";

/** Evidence keeps its sessions from `prune`, so an entry names only its first turn and its latest. */
const LATEST_EVIDENCE = 4;

/** Stages an entry for each preference that holds, and removes those that lost their grounds. Returns the changed ones. */
export function learnPersona(
  root: Root,
  stage: Stage,
  memories: readonly Memory[],
  values: ReadonlyMap<Pattern, string>,
  warnings: string[],
): PersonaEntry[] {
  const known = findEntries(stage, memories).map(({ entry }) => entry);
  const usersKeys = new Set(known.filter(({ setBy }) => setBy === "user").map(({ key }) => key));
  const learnt = [...values]
    .filter(([{ kind, key }]) => kind === "preference" && !usersKeys.has(key))
    .map(([pattern, value]) => toEntry(pattern, value));

  const kept = new Set<string>();
  const changed = learnt.filter((entry) => {
    const [before, after] = [stage.read(entry.path), renderSealed(entryFields(entry), "")];
    const isSame = before?.equals(after) === true;
    const objection = isSame ? undefined : findUnsafe(root, entry.value);
    if (objection) warnings.push(`The preference in ${entry.evidence[0]} makes no persona entry. ${objection}`);
    if (objection || (before && !isLearnt(before))) return false;
    kept.add(entry.path);
    stage.write(entry.path, after);
    return !isSame;
  });
  for (const { path, setBy } of known) if (setBy === "consolidation" && !kept.has(path)) stage.write(path, undefined);
  return changed;
}

function toEntry(pattern: Pattern, value: string): PersonaEntry {
  const { key, signals } = pattern;
  const [first, ...later] = signals;
  const evidence = [first, ...later.slice(-LATEST_EVIDENCE)].map(({ source, day }) => source || `raw signal of ${day}`);
  return { key, value, setBy: "consolidation", evidence, date: latestOf(pattern).day, path: entryPath(key) };
}
