import { type Comparison, findAlikePairs } from "../../language/compare/index.js";
import { isDigest } from "../../store/digest.js";
import { ENTITY, entitiesNamed } from "../../store/entity.js";
import type { Memory } from "../../store/memory.js";
import { groupBy } from "../../text/list.js";
import { currentMemories, listRelations } from "./memories.js";
import { oncePerRoot } from "./once-per-root.js";

interface AlikePair extends Pick<Comparison, "verdict" | "reason"> {
  first: Memory;
  second: Memory;
}

/** Current memories for the same agents and files whose summaries agree or clash, unless both were kept on purpose. */
export function findAlikeAmong(active: readonly Memory[]): AlikePair[] {
  return (
    groupByScope(active.filter((memory) => !isDigest(memory)))
      .filter((group) => group.length > 1)
      .flatMap((group) =>
        findAlikePairs(group.map(({ summary }) => summary)).map(({ verdict, reason, first, second }) => ({
          verdict,
          reason,
          first: group[first] as Memory,
          second: group[second] as Memory,
        })),
      )
      .filter(({ first, second }) => !areOtherEntities(first, second))
      // Import has merged what is equal, and its summaries only quote how a section opens.
      .filter(({ first, second }) => !(first.fields.imported && second.fields.imported))
      // A copy with the same id has its own finding.
      .filter(
        ({ first, second }) => first.id !== second.id && !differsFrom(first, second) && !differsFrom(second, first),
      )
  );
}

export const findAlikeMemories = oncePerRoot((checked): AlikePair[] => findAlikeAmong(currentMemories(checked)));

function groupByScope(memories: readonly Memory[]): Memory[][] {
  const scopeOf = ({ appliesTo, paths }: Memory): string => `${appliesTo.toSorted()}\n${paths.toSorted().join("\n")}`;
  return [...groupBy(memories, scopeOf).values()];
}

function areOtherEntities(first: Memory, second: Memory): boolean {
  return first.type === ENTITY && second.type === ENTITY && entitiesNamed([first], second.title).length === 0;
}

function differsFrom(memory: Memory, other: Memory): boolean {
  return listRelations(memory).some(({ type, to }) => type === "differs_from" && to === other.id);
}
