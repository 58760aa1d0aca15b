import { findSimilarPairs } from "../../language/similar.js";
import { isDigest } from "../../store/digest.js";
import { ENTITY, entitiesNamed } from "../../store/entity.js";
import type { Memory } from "../../store/memory.js";
import { groupBy } from "../../text/list.js";
import { listRelations } from "./memories.js";

/** Higher than in the gates, since a warning stays until someone acts on it. */
const NEARLY_ALL_TERMS = 0.8;

interface AlikePair {
  isSame: boolean;
  first: Memory;
  second: Memory;
}

/** Current memories for the same agents and files whose summaries are equal or nearly so, unless both were kept on purpose. */
export function findAlikeAmong(active: readonly Memory[]): AlikePair[] {
  return (
    groupByScope(active.filter((memory) => !isDigest(memory)))
      .filter((group) => group.length > 1)
      .flatMap((group) =>
        findSimilarPairs(
          group.map(({ summary }) => summary),
          NEARLY_ALL_TERMS,
        ).map(({ isSame, first, second }) => ({
          isSame,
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
