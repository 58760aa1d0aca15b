import { ringOf } from "../../read/load/told.js";
import { basisOf } from "../../review/gates/changes.js";
import { type Delivery, deliver } from "../../review/inbox/deliver.js";
import { judgingTrees, readRejections } from "../../review/inbox/settle.js";
import { findSimilarPairs, isSameStatement, statementKey } from "../../search/similar.js";
import { isDurable, TRACKED_LAYERS } from "../../store/layout.js";
import { CRYSTAL, isDigest, SCENARIO } from "../../store/memory/digest.js";
import { ENTITY, readDetails } from "../../store/memory/entity.js";
import { ANCHOR, activeMemories, listOf, type Memory, textOf } from "../../store/memory/memory.js";
import { readMemories, skippedWarnings } from "../../store/memory/read.js";
import { fingerprintOf, identityOf, type Proposal } from "../../store/private/candidate.js";
import { Inbox } from "../../store/private/inbox.js";
import { findReviewedBase } from "../../store/reviewed.js";
import type { Root } from "../../store/root.js";
import type { Overrides } from "../../store/tree.js";
import { isYamlMap, type YamlValue } from "../../store/yaml/simple.js";
import { localDay } from "../../text/dates.js";
import { toHeadline } from "../../text/headline.js";
import { byCodeUnit, count, oneLine } from "../../text/lines.js";
import { groupBy } from "../../text/list.js";
import type { PersonaEntry } from "../personal/persona.js";
import { consolidatePersonal } from "../personal/track.js";
import {
  derive,
  openMonths,
  proposeCrystal,
  proposeScenarios,
  type RevisionProposal,
  type Stock,
  waivesText,
} from "./digests.js";

export interface ConsolidateResult extends Delivery {
  /** How many of each kind are left for a later run, so that one review stays short. */
  deferred: { merges: number; promotions: number; scenarios: number };
  /** The persona entries that this run adds or changes. */
  persona: PersonaEntry[];
  /** The files of personal memory that change. They are never committed. */
  privateFiles: string[];
}

/** The most proposals of each kind that one run makes, so that their review stays short. */
const MOST = { merges: 20, promotions: 10, scenarios: 10 };
const MOST_SHOWN = 5;

/** The plain form, which needs no agent. The team's part goes to the inbox, and the user's into personal memory. */
export async function consolidatePlainly(root: Root, { dryRun }: { dryRun?: boolean }): Promise<ConsolidateResult> {
  const { persona, files, warnings } = await consolidatePersonal(root, { dryRun });
  const stock = readStock(root, warnings);
  const pairs = findPairs(stock);
  const busy = new Set<Memory>();
  const merges = pairs.flatMap(({ pair, isSame }) => {
    const [kept, replaced] = findLoss(...pair) ? [pair[1], pair[0]] : pair;
    if (!isSame || findLoss(kept, replaced) || busy.has(kept) || busy.has(replaced)) return [];
    busy.add(kept).add(replaced);
    return proposeReplacement("merge", kept, [replaced], `It says the same as ${replaced.id}, and takes its place`);
  });
  // Digests leave out a memory that a merge will supersede, and list its successor instead.
  const takingOver = new Map(merges.map(({ revision: { changes } }) => [changes[0].id, changes[1]?.id]));
  const leaving = new Set(takingOver.values());
  stock.quotable = stock.quotable
    .filter(({ id }) => !leaving.has(id))
    .map((memory) => ({ ...memory, supersedes: memory.supersedes.concat(takingOver.get(memory.id) ?? []) }));

  // What an agent has proposed is better than its plain form.
  const answered = new Inbox(root).pending().flatMap(({ revision }) => (revision?.isAnswer ? revision : []));
  const spokenFor = answered.flatMap(({ subject, basis }) => (subject.startsWith(SCENARIO) ? Object.keys(basis) : []));
  const crystals = openMonths(stock)
    .map((month) => proposeCrystal(stock, month))
    .filter(
      ({ revision }) =>
        !stock.isTurnedDown(revision.key) && !answered.some(({ subject }) => subject === revision.subject),
    );
  const found = { promotions: proposeRecurring(stock), merges, scenarios: proposeScenarios(stock, spokenFor) };
  const deferred = { merges: 0, promotions: 0, scenarios: 0 };
  for (const kind of Object.keys(MOST) as Array<keyof typeof MOST>)
    deferred[kind] = found[kind].splice(MOST[kind]).length;
  const delivery = await deliver(root, [...Object.values(found).flat(), ...crystals], {
    dryRun,
    withdrawsOthers: true,
  });

  const later = deferred.merges + deferred.promotions + deferred.scenarios;
  if (later > 0)
    warnings.push(
      `${count(later, "more proposal waits", "more proposals wait")}. Run "memrepo consolidate" again when these have landed.`,
    );
  const similar = pairs.flatMap(({ pair: [first, second] }) =>
    busy.has(first) || busy.has(second) ? [] : `${first.id} and ${second.id}`,
  );
  if (similar.length > 0)
    warnings.push(
      `Left ${count(similar.length, "pair")} of similar memories as they are: ${similar.slice(0, MOST_SHOWN).join("; ")}. Your agent can judge them with "memrepo consolidate --brief".`,
    );
  return {
    ...delivery,
    deferred,
    persona,
    privateFiles: files,
    warnings: [...new Set([...warnings, ...delivery.warnings])],
  };
}

export function readStock(root: Root, warnings: string[] = [], overrides?: Overrides): Stock {
  const { memories, problems } = readMemories(root, TRACKED_LAYERS, overrides);
  warnings.push(...skippedWarnings(problems));
  const isRejected = readRejections(judgingTrees(root, findReviewedBase(root)));
  const rejectedHere = new Set(new Inbox(root).candidates.filter(({ state }) => state === "rejected").map(identityOf));
  const [durable, summaries] = [
    memories.filter(({ layer }) => isDurable(layer)),
    memories.filter(({ layer }) => !isDurable(layer)),
  ];
  const rounds = summaries.flatMap(({ id, date, fields }) => {
    const added = [fields.added ?? []].flat().flatMap((entry) => (isYamlMap(entry) ? textOf(entry.id) : []));
    return date && id.startsWith("round-") ? { id, day: date, added, signals: listOf(fields.signals) } : [];
  });
  const active = activeMemories(durable);
  return {
    durable,
    active,
    // A digest must not show a memory to agents or in rings that it is not for, nor carry text that only a waiver allows.
    quotable: active.filter(
      ({ id, type, appliesTo, ring = 0, fields }) =>
        !isDigest({ type }) && appliesTo.includes("all") && ring <= 1 && !waivesText(fields) && !/[[\]|#\n]/.test(id),
    ),
    rounds: rounds.sort((first, second) => byCodeUnit(first.day + first.id, second.day + second.id)),
    crystals: summaries.filter(({ type }) => type === CRYSTAL),
    owner: root.settings.owner,
    isTurnedDown: (key) => rejectedHere.has(fingerprintOf(key)) || isRejected(fingerprintOf(key)),
  };
}

/** Memories that are equal or similar, unless both were kept on purpose. The one that loads more widely comes first. */
export function findPairs({ active, isTurnedDown }: Stock): Array<{ pair: [Memory, Memory]; isSame: boolean }> {
  const memories = active.filter((memory) => !isDigest(memory)).sort((first, second) => ringOf(first) - ringOf(second));
  const differs = ({ fields }: Memory, { id }: Memory): boolean =>
    (readDetails(fields).relations ?? []).some(({ type, to }) => type === "differs_from" && to === id);
  return findSimilarPairs(memories.map(({ summary }) => summary)).flatMap(({ first, second, isSame }) => {
    const [one, other] = [memories[first], memories[second]] as [Memory, Memory];
    const areOtherEntities = [one.type, other.type].includes(ENTITY) && one.title !== other.title;
    if (one.id === other.id || areOtherEntities || differs(one, other) || differs(other, one)) return [];
    if (isTurnedDown(replacementKey("merge", [one, other]))) return [];
    // An imported summary is only the start of its section, so the bodies are compared too.
    const isWhole = !(one.fields.imported && other.fields.imported) || isSameStatement(one.body, other.body);
    return { pair: [one, other], isSame: isSame && isWhole };
  });
}

/** Names what agents would no longer be told or refused, if one memory took the other's place. */
export function findLoss(kept: Memory, replaced: Memory): string | undefined {
  const covers = (name: "paths" | "commands" | "appliesTo"): boolean =>
    replaced[name].every((item) => kept[name].includes(item));
  const hasTrigger = ({ paths, commands }: Memory): boolean => paths.length + commands.length > 0;
  const isAlwaysGiven = ringOf(kept) === 0 && !hasTrigger(kept);
  if (replaced.type === ANCHOR) return "standing as an anchor";
  if (replaced.guard && JSON.stringify([kept.guard, kept.paths]) !== JSON.stringify([replaced.guard, replaced.paths]))
    return "guard";
  if (!kept.appliesTo.includes("all") && !covers("appliesTo")) return "agents";
  if (!isAlwaysGiven && !(covers("paths") && covers("commands"))) return "paths or commands";
  if (ringOf(kept) > ringOf(replaced) || (hasTrigger(kept) && !hasTrigger(replaced))) return "wider reach";
  return (kept.expires ?? "never") < (replaced.expires ?? "never") ? "longer life" : undefined;
}

/** One memory supersedes others. In a merge it also takes over their lists, and whatever text only they have. */
export function proposeReplacement(
  decision: "merge" | "upgrade",
  kept: Memory,
  replaced: readonly Memory[],
  why: string,
): RevisionProposal {
  const joined = decision === "merge" ? replaced : [];
  const lists = ["tags", "source", "evidence", "cites", "relations"].flatMap((name) => {
    const itemsOf = (memory: Memory): YamlValue[] =>
      name === "tags" ? memory.tags : [memory.fields[name] || []].flat();
    const all = new Map([kept, ...joined].flatMap(itemsOf).map((item) => [JSON.stringify(item), item]));
    return all.size > itemsOf(kept).length ? [[name, [...all.values()]]] : [];
  });
  const added = joined
    .flatMap(({ summary, body }) =>
      isSameStatement(summary, kept.summary) || body.includes(summary) ? body : [summary, body],
    )
    .filter((text) => !oneLine(`${kept.summary} ${kept.body}`).includes(oneLine(text)));
  const body = added.length > 0 ? [kept.body, ...added].filter(Boolean).join("\n\n") : undefined;
  const fields = {
    ...Object.fromEntries(lists),
    supersedes: [...kept.supersedes, ...replaced.map(({ id }) => id)],
    last_reviewed: localDay(),
  };
  const { id, title, summary, type, layer } = kept;
  const key = replacementKey(decision, [kept, ...replaced]);
  const others = replaced.map((older) => ({ id: older.id, fields: { status: "superseded" } }));
  return {
    ...derive({ title, summary, type, layer: isDurable(layer) ? layer : "learnings" }, why),
    revision: {
      subject: key,
      key,
      decision,
      basis: basisOf([kept, ...replaced]),
      changes: [{ id, fields, body }, ...others],
    },
  };
}

/** Rounds record a rejection under this key, so its form is part of the stored format. */
function replacementKey(decision: "merge" | "upgrade", memories: readonly Memory[]): string {
  return [decision === "merge" ? "same" : "conflict", ...memories.map(({ id }) => id).sort()].join(" ");
}

/** A memory for each weak signal that separate rounds have noted, unless one says it already or once did. */
function proposeRecurring({ rounds, durable, isTurnedDown }: Stock): Proposal[] {
  const noted = rounds.flatMap(({ id, signals }) => signals.map((text) => ({ id, text })));
  const said = new Set(durable.map(({ summary }) => statementKey(summary)));
  return [...groupBy(noted, ({ text }) => statementKey(text))].flatMap(([key, group]) => {
    const [source, headline] = [[...new Set(group.map(({ id }) => id))], toHeadline(group[0]?.text ?? "")];
    if (source.length < 2 || said.has(key) || isTurnedDown(headline.summary)) return [];
    return derive({ ...headline, type: "learning", source }, `Noted in ${source.length} separate rounds`);
  });
}
