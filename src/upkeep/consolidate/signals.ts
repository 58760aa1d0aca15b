import { findAlikePairs, firstsOfSame } from "../../language/compare/index.js";
import type { Proposal } from "../../store/inbox/candidate.js";
import type { Memory } from "../../store/memory.js";
import { toHeadline } from "../../text/headline.js";
import { groupBy } from "../../text/list.js";
import { derivedDraft } from "./proposal.js";
import type { Round } from "./rounds.js";

/** A memory for each weak signal that separate rounds have noted, unless one says it already or once did. */
export function proposeRecurring(rounds: readonly Round[], memories: readonly Memory[]): Proposal[] {
  const signals = rounds.flatMap(({ id, signals }) => signals.map((text) => ({ text, round: id })));
  if (signals.length < 2) return [];
  const texts = [...signals.map(({ text }) => text), ...memories.map(({ summary }) => summary)];

  const pairs = findAlikePairs(texts);
  const amongSignals = pairs.filter(({ second }) => second < signals.length);
  const firsts = firstsOfSame(signals.length, amongSignals);
  const groups = groupBy([...signals.keys()], (at) => firsts[at]);
  const settled = new Set(pairs.flatMap(({ first, second }) => (second < signals.length ? [] : first)));

  return [...groups.values()].flatMap((group) => {
    const heard = group.flatMap((at) => signals[at] ?? []);
    const source = [...new Set(heard.map(({ round }) => round))];
    if (source.length < 2 || group.some((at) => settled.has(at))) return [];
    const fullest = heard.reduce((best, signal) => (signal.text.length > best.text.length ? signal : best));
    const why = `Noted in ${source.length} separate rounds`;
    const draft = derivedDraft({ ...toHeadline(fullest.text), type: "learning", source }, why);
    return { draft, why, isWeak: false, sightings: [] };
  });
}
