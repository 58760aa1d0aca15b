import { findAlikeAmong } from "../../check/validate/rules/duplicates.js";
import { compareStatements } from "../../language/compare/index.js";
import { ringOf } from "../../read/load/ring-zero.js";
import { basisOf } from "../../review/gates/revision.js";
import { ANCHOR } from "../../store/anchor.js";
import { isDurable } from "../../store/layout.js";
import { type Memory, textOf } from "../../store/memory.js";
import type { YamlValue } from "../../store/yaml/simple.js";
import type { Fields } from "../../store/yaml/write.js";
import { localDay } from "../../text/dates.js";
import { byCodeUnit, oneLine } from "../../text/lines.js";
import { derivedDraft, propose, type RevisionProposal } from "./proposal.js";

/** The lists that a memory takes over from its duplicate. */
const LISTS = ["tags", "source", "evidence", "cites", "relations"];

/** For each pair that agrees or clashes, a proposal that leaves one of the two. A memory is in one of them at most. */
export function proposeMerges(active: readonly Memory[], isTurnedDown: (key: string) => boolean): RevisionProposal[] {
  const busy = new Set<Memory>();
  return findAlikeAmong(active).flatMap(({ first, second, isSame: isEqual }) => {
    if (!isEqual) return [];
    const [verdict, reason] = ["same", ""];
    const key = `${verdict} ${[first.id, second.id].sort().join(" ")}`;
    const [kept, replaced] = [first, second].sort(verdict === "same" ? fullerFirst : newerFirst) as [Memory, Memory];
    if (busy.has(kept) || busy.has(replaced) || replaced.type === ANCHOR || isTurnedDown(key)) return [];
    busy.add(kept).add(replaced);

    const isSame = verdict === "same";
    const why = isSame
      ? `It says the same as ${replaced.id}, and takes its place`
      : explainClash(kept, replaced, reason);
    const { title, summary, type, layer } = kept;
    const fields = { supersedes: [...kept.supersedes, replaced.id], last_reviewed: localDay() };
    return propose(derivedDraft({ title, summary, type, layer: isDurable(layer) ? layer : "learnings" }, why), {
      subject: key,
      key,
      decision: isSame ? "merge" : "upgrade",
      basis: basisOf([kept, replaced]),
      changes: [
        isSame
          ? { id: kept.id, fields: { ...joinLists(kept, replaced), ...fields }, body: joinTexts(kept, replaced) }
          : { id: kept.id, fields },
        { id: replaced.id, fields: { status: "superseded" } },
      ],
    });
  });
}

function explainClash(kept: Memory, replaced: Memory, reason: string): string {
  const choice =
    dayOf(kept) === dayOf(replaced) ? "Both are of one day, so check that this one holds" : "This one is newer";
  const leaves =
    replaced.layer === "core" && kept.layer !== "core" ? `. "memrepo move ${kept.id} core" keeps it in Ring 0` : "";
  return `It contradicts ${replaced.id} ("${replaced.summary}"): ${reason}. ${choice}${leaves}`;
}

/** An anchor outlasts its duplicate; then what lasts longer, and then what more sessions load. */
function fullerFirst(first: Memory, second: Memory): number {
  return (
    Number(second.type === ANCHOR) - Number(first.type === ANCHOR) ||
    byCodeUnit(second.expires ?? "never", first.expires ?? "never") ||
    ringOf(first) - ringOf(second) ||
    second.summary.length - first.summary.length ||
    newerFirst(second, first)
  );
}

function newerFirst(first: Memory, second: Memory): number {
  return (
    byCodeUnit(dayOf(second), dayOf(first)) ||
    (second.confidence ?? 0.5) - (first.confidence ?? 0.5) ||
    byCodeUnit(first.id, second.id)
  );
}

/** Confirming a memory is as good as stating it again. */
function dayOf({ date, fields }: Memory): string {
  return `${date ?? ""} ${textOf(fields.created)}`;
}

function joinLists(kept: Memory, replaced: Memory): Fields {
  const itemsOf = (value: YamlValue | undefined): YamlValue[] => [value || []].flat();
  return Object.fromEntries(
    LISTS.flatMap((name) => {
      const own = name === "tags" ? kept.tags : itemsOf(kept.fields[name]);
      const known = new Set(own.map((item) => JSON.stringify(item)));
      const added = itemsOf(replaced.fields[name]).filter((item) => !known.has(JSON.stringify(item)));
      return added.length > 0 ? [[name, [...own, ...added]]] : [];
    }),
  );
}

/** The body with whatever only the duplicate says; undefined when that is nothing. */
function joinTexts(kept: Memory, replaced: Memory): string | undefined {
  const detail = compareStatements(kept.summary, replaced.summary).addsDetail ? replaced.summary : "";
  const added = [detail, replaced.body].filter(
    (text) => !oneLine(`${kept.summary} ${kept.body}`).includes(oneLine(text)),
  );
  return added.length > 0 ? [kept.body, ...added].filter(Boolean).join("\n\n") : undefined;
}
