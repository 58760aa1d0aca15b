import { listOf, type Memory, textOf } from "../../store/memory.js";
import { isYamlMap } from "../../store/yaml/simple.js";
import { byCodeUnit } from "../../text/lines.js";

/** What one promotion brought, as its summary records it. */
export interface Round {
  id: string;
  day: string;
  /** The ids of the memories that it added. */
  added: string[];
  /** Statements that were too weak for a memory. */
  signals: string[];
}

/** The rounds among the rollout summaries, oldest first. */
export function readRounds(summaries: readonly Memory[]): Round[] {
  return summaries
    .filter(({ id }) => id.startsWith("round-"))
    .flatMap(({ id, date, fields }) => {
      const added = [fields.added ?? []].flat().flatMap((entry) => (isYamlMap(entry) ? textOf(entry.id) : []));
      return date === undefined ? [] : { id, day: date, added, signals: listOf(fields.signals) };
    })
    .sort((first, second) => byCodeUnit(first.day, second.day) || byCodeUnit(first.id, second.id));
}
