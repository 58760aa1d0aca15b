import type { Checked, Item } from "../../brief/task.js";
import { isSameStatement, statementKey } from "../../search/similar.js";
import { isMemoryPath, PERSONAL } from "../../store/layout.js";
import { isLearnt, renderSealed } from "../../store/memory/draft.js";
import { editText } from "../../store/memory/edit-fields.js";
import type { Memory } from "../../store/memory/memory.js";
import { layerTree, readMemories, skippedWarnings } from "../../store/memory/read.js";
import type { Root } from "../../store/root.js";
import { applyPlan } from "../../store/write/apply.js";
import { withLockUnless } from "../../store/write/lock.js";
import { Stage } from "../../store/write/plan.js";
import { addDays } from "../../text/dates.js";
import { decodeText } from "../../text/encoding.js";
import { shortHash } from "../../text/hash.js";
import { slugify } from "../../text/headline.js";
import { inLanguageOf } from "../../text/language.js";
import { LIMITS } from "../../text/limits.js";
import { oneLine } from "../../text/lines.js";
import { groupBy } from "../../text/list.js";
import { escapeMarkdown } from "../../text/markdown/write.js";
import { blockPattern, hasStrayMarker, putBlock } from "../../text/marked-block.js";
import { entryFields, entryPath, findEntries, findUnsafe, type PersonaEntry } from "./persona.js";
import { blankPage, KIND_LABELS, type Kind, type Signal, updateLog } from "./signals.js";

/** A signal as a brief gives it, under the id `mark`. */
type Preference = { mark: string; text: string; signal: Signal };

/** Evidence keeps its sessions from `prune`, so an entry names only its latest turns. */
const MOST_EVIDENCE = 5;
const MOST_LINES = 500;
const MARKERS = { begin: "<!-- memrepo:begin", end: "<!-- memrepo:end -->" };
const TITLES = {
  "logs/growth_log": ["Growth log", "成长记录", "成長の記録", "성장 기록"],
  "reviews/weekly": ["Weekly reviews", "每周回顾", "週ごとの振り返り", "주간 회고"],
  "reviews/monthly": ["Monthly reviews", "每月回顾", "月ごとの振り返り", "월간 회고"],
  "patterns/preferences": ["Stable preferences", "稳定的偏好", "定着した好み", "자리 잡은 선호"],
  "patterns/growth": ["What you keep learning", "持续在学的事", "学び続けていること", "꾸준히 배우는 것"],
  "patterns/life": ["What keeps coming up", "反复提到的事", "繰り返し話題になること", "자주 나오는 이야기"],
} as const;

/** Brings the log, persona and the pages up to the signals. With nothing new it changes nothing. */
export async function consolidatePersonal(
  root: Root,
  { dryRun }: { dryRun?: boolean | undefined } = {},
): Promise<{ persona: PersonaEntry[]; files: string[]; warnings: string[] }> {
  const { stage, memories, signals, warnings } = readTrack(root);
  const persona = learnPersona(root, stage, memories, signals, warnings);
  writePersonalPages(stage, signals, warnings);
  const plan = stage.plan();
  if (!dryRun) await applyPlan(root, plan);
  return { persona, files: plan.map(({ path }) => path).filter(isMemoryPath), warnings };
}

function readTrack(root: Root): { stage: Stage; memories: Memory[]; signals: Signal[]; warnings: string[] } {
  const stage = new Stage(layerTree(root, "personal"), "private");
  const { memories, problems } = readMemories(root, ["personal"]);
  const warnings = skippedWarnings(problems);
  const signals = updateLog(root, stage, memories, warnings);
  return { stage, memories, signals, warnings };
}

/** How an entry names a signal among its evidence. */
function evidenceOf({ source, day }: Signal): string {
  return source || `raw signal of ${day}`;
}

/** Groups the signals that have one key, or else one text. Each group keeps its last signal of each session. */
function findPatterns(signals: readonly Signal[]): Array<{ latest: Signal; said: Signal[] }> {
  // An agent's reading of a turn takes the place of the rules'.
  const keyed = new Set(signals.flatMap(({ key, source }) => (key && source) || []));
  const keys = new Map(signals.flatMap(({ key, text }) => (key ? [[statementKey(text), key]] : [])));
  const counted = signals
    .filter(({ key, source }) => key || !keyed.has(source))
    .map((signal) => ({ ...signal, key: signal.key ?? keys.get(statementKey(signal.text)) }));
  const groups = groupBy(counted, ({ kind, key, text }) => `${kind} ${key ?? statementKey(text)}`);
  return [...groups.values()].map((group) => {
    const sessions = new Map(group.map((signal) => [signal.source.replace(/#[^#]*$/, "") || signal.day, signal]));
    return { latest: group.at(-1) as Signal, said: [...sessions.values()] };
  });
}

/** Stages an entry for each preference of two sessions, and removes those that lost their signals. Gives the changed ones. */
function learnPersona(
  root: Root,
  stage: Stage,
  memories: readonly Memory[],
  signals: readonly Signal[],
  warnings: string[],
): PersonaEntry[] {
  const logged = new Set(signals.map(evidenceOf));
  const known = findEntries(stage, memories).flatMap(({ entry }) => {
    if (entry.setBy === "user" || entry.evidence.every((source) => logged.has(source))) return entry;
    stage.write(entry.path, undefined);
    return [];
  });
  return findPatterns(signals).flatMap(({ latest: { kind, key: given, text: value, day }, said }) => {
    const evidence = said.slice(-MOST_EVIDENCE).map(evidenceOf);
    const covers = (entry: PersonaEntry): boolean => evidence.every((source) => entry.evidence.includes(source));
    const twin = known.find((entry) => isSameStatement(entry.value, value)) ?? known.find(covers);
    const key = given ?? twin?.key ?? keyOfWords(value);
    const current = known.find((entry) => entry.key === key);
    if (kind !== "preference" || (said.length < 2 && !(given && current))) return [];
    if (current?.setBy === "user" || (current && covers(current)) || (current?.date ?? "") > day) return [];

    const entry: PersonaEntry = { key, value, setBy: "consolidation", evidence, date: day, path: entryPath(key) };
    const objection = stageEntry(root, stage, known, entry, said);
    if (objection) warnings.push(`The preference in ${evidence[0]} makes no persona entry. ${objection}`);
    return objection ? [] : entry;
  });
}

/** Stages a learnt entry that rests on these signals, or gives the reason against it. */
function stageEntry(
  root: Root,
  stage: Stage,
  known: readonly PersonaEntry[],
  entry: PersonaEntry,
  said: readonly Signal[],
): string | undefined {
  const before = stage.read(entry.path);
  if ((before && !isLearnt(before)) || known.some(({ key, setBy }) => key === entry.key && setBy === "user"))
    return `The user has set or edited "${entry.key}", so it stays as it is.`;
  const objection = findUnsafe(root, `${entry.key}: ${entry.value}`);
  if (objection) return objection;
  // An entry that was learnt from these words before they had a key is removed, or it would be there twice.
  for (const { setBy, key, value, path } of known)
    if (setBy !== "user" && key === keyOfWords(value) && said.some(({ text }) => isSameStatement(text, value)))
      stage.write(path, undefined);
  stage.write(entry.path, renderSealed(entryFields(entry), ""));
  return undefined;
}

function keyOfWords(text: string): string {
  return slugify(text) || text;
}

/** The persona's keys, and the signals that could make entries, as a brief gives them. A private matter is not among them. */
export function listPreferences(root: Root): { keys: string[]; parts: Preference[] } {
  const { stage, memories, signals } = readTrack(root);
  return { keys: findEntries(stage, memories).map(({ entry }) => entry.key), parts: toPreferences(signals) };
}

function toPreferences(signals: readonly Signal[]): Preference[] {
  return signals.flatMap((signal) => {
    const { kind, day, source, text } = signal;
    const mark = `s${shortHash(`${evidenceOf(signal)}\n${text}`, 8)}`;
    return kind === "preference" ? { mark, signal, text: `- ${mark} (${day}, ${source || "typed"}): ${text}` } : [];
  });
}

/** Takes the persona entries of an answer. They are private, like those that are learnt, so they need no review. */
export function answerPersona(
  root: Root,
  items: readonly Item[],
  findMisquote: (item: Item, parts: Preference[]) => string | undefined,
  dryRun: boolean,
): Promise<Checked[]> {
  return withLockUnless(dryRun, root, async () => {
    const { stage, memories, signals } = readTrack(root);
    const [known, parts] = [findEntries(stage, memories).map(({ entry }) => entry), toPreferences(signals)];
    const results = items.map((item): Checked => {
      const [key, value] = [oneLine(item.key ?? "").normalize(), oneLine(item.summary)];
      if (item.audience === "team" || key === "")
        return 'Personal signals give only persona entries, each with a "key" and "audience": "personal".';
      if (key.length > LIMITS.personaKeyLength || value.length > LIMITS.personaValueLength)
        return "Its key or summary is too long.";
      const said = parts.flatMap(({ mark, signal }) => (item.members?.includes(mark) ? signal : []));
      const date = said.at(-1)?.day;
      if (!date || said.length < new Set(item.members).size) return 'Its "members" must be ids of the signals.';
      const entry: PersonaEntry = {
        key,
        value,
        setBy: "consolidation",
        evidence: said.map(evidenceOf),
        date,
        path: entryPath(key),
      };
      const outcome = known.some((other) => other.key === key) ? "replaced" : "added";
      return (
        findMisquote(item, parts) ??
        stageEntry(root, stage, known, entry, said) ?? { outcome, reason: `It is the persona entry "${key}".` }
      );
    });
    if (!dryRun) await applyPlan(root, stage.plan());
    return results;
  });
}

/** Rewrites the generated part of each page, and keeps whatever the user wrote around it. */
function writePersonalPages(stage: Stage, signals: readonly Signal[], warnings: string[]): void {
  const word = inLanguageOf(signals.map(({ text }) => text));
  const newest = signals.slice(-MOST_LINES).reverse();
  const toLine = ({ day, kind, text }: Signal): string =>
    `- ${day} · ${word(KIND_LABELS[kind])} · ${escapeMarkdown(text)}`;
  const byPeriod = (periodOf: (day: string) => string): string[] =>
    [...groupBy(newest, ({ day }) => periodOf(day))]
      .flatMap(([period, within]) => ["", `## ${period}`, "", ...new Set(within.map(toLine))])
      .slice(1);
  const patterns = findPatterns(signals).filter(({ said }) => said.length > 1);
  const recurring = (kind: Kind): string[] =>
    patterns
      .filter(({ latest }) => latest.kind === kind)
      .map(({ latest, said }) => `- ${escapeMarkdown(latest.text)} (×${said.length}, ${said[0]?.day} – ${latest.day})`);
  const pages: Record<keyof typeof TITLES, string[]> = {
    "logs/growth_log": newest.filter(({ kind }) => kind === "growth").map(toLine),
    "reviews/weekly": byPeriod((day) => addDays(day, -((new Date(day).getUTCDay() + 6) % 7))),
    "reviews/monthly": byPeriod((day) => day.slice(0, "YYYY-MM".length)),
    "patterns/preferences": recurring("preference"),
    "patterns/growth": recurring("growth"),
    "patterns/life": recurring("life"),
  };
  const block = blockPattern(MARKERS);
  for (const name of Object.keys(pages) as Array<keyof typeof TITLES>) {
    const path = `${PERSONAL}/${name}.md`;
    const bytes = stage.read(path) ?? blankPage(path, word(TITLES[name]));
    const part = [
      `${MARKERS.begin} This part is rewritten. Put your own notes above or below it. -->`,
      "",
      ...pages[name],
      "",
      MARKERS.end,
    ];
    const text = decodeText(bytes, path);
    if (hasStrayMarker(text, MARKERS))
      warnings.push(
        `Not updated: ${path} needs one of each of the two comments around its generated part. Restore or delete them.`,
      );
    else if (pages[name].length > 0 || block.test(text))
      stage.write(
        path,
        editText(bytes, (page) => putBlock(page, block, part)),
      );
  }
}
