import { findDanger } from "../../review/gates/checks.js";
import { forbiddenPatterns } from "../../safety/redact.js";
import { isMemoryPath } from "../../store/layout.js";
import { isLearnt } from "../../store/memory/draft.js";
import { editFields } from "../../store/memory/edit-fields.js";
import { renderMemoryFile } from "../../store/memory/file.js";
import { listOf, type Memory, statusAmong, textOf } from "../../store/memory/memory.js";
import { layerTree, readMemories, skippedWarnings } from "../../store/memory/read.js";
import { toFileStem } from "../../store/private/evidence.js";
import { isPersonaEntry, PERSONA_FOLDER } from "../../store/private/places.js";
import type { Root } from "../../store/root.js";
import { applyPlan } from "../../store/write/apply.js";
import { withLockUnless } from "../../store/write/lock.js";
import { Stage } from "../../store/write/plan.js";
import type { Fields } from "../../store/yaml/write.js";
import { localDay } from "../../text/dates.js";
import { MemrepoError, oneOf } from "../../text/errors.js";
import { shortHash } from "../../text/hash.js";
import { slugify } from "../../text/headline.js";
import { LIMITS } from "../../text/limits.js";
import { byCodeUnit, oneLine } from "../../text/lines.js";

const ACTIONS = ["get", "set", "list"] as const;
const LONGEST = { key: LIMITS.personaKeyLength, value: LIMITS.personaValueLength };

export interface PersonaEntry {
  key: string;
  value: string;
  /** `user` also for a file that the user wrote or edited. Consolidation leaves those alone. */
  setBy: "user" | "consolidation";
  /** The turns that it rests on, as `<session>#<turn id>`, or the ids of personal memories. */
  evidence: string[];
  /** When it was last said or set. */
  date: string | null;
  path: string;
}

export type PersonaAction = (typeof ACTIONS)[number];

export interface PersonaOptions {
  dryRun?: boolean;
}

export interface PersonaResult {
  /** For `list`, all. Otherwise the key's entry, or none. */
  entries: PersonaEntry[];
  /** For `get` and `set`. */
  key?: string;
  /** For `get` and `set`; null when the key has no entry. */
  value?: string | null;
  /** For `set`. */
  written?: boolean;
  warnings: string[];
}

export async function persona(
  root: Root,
  action: PersonaAction,
  typedKey: string | undefined,
  typedValue: string | undefined,
  { dryRun }: PersonaOptions,
): Promise<PersonaResult> {
  oneOf("action", action, ACTIONS);
  if (action === "set") {
    const [key, value] = [readTyped("key", typedKey), readTyped("value", typedValue)];
    return withLockUnless(dryRun, root, () => setEntry(root, key, value, dryRun));
  }
  if (typedValue !== undefined || (action === "list" && typedKey !== undefined)) {
    throw new MemrepoError("invalid-option", `"persona ${action}" takes ${action === "get" ? "one key" : "no key"}.`);
  }
  const { found, warnings } = readPersona(root);
  const entries = found.flatMap(({ entry, isActive }) => (isActive ? entry : []));
  if (action === "list") return { entries, warnings };

  const key = readTyped("key", typedKey);
  const [entry, twin] = entries.filter((known) => known.key === key);
  if (entry && twin) warnings.push(`${twin.path} has the key "${key}" too. The value is that of ${entry.path}.`);
  return { entries: entry ? [entry] : [], key, value: entry?.value ?? null, warnings };
}

/** Sorts the entries by key, and puts the user's own before a learnt one. */
function readPersona(root: Root): { stage: Stage; found: ReturnType<typeof findEntries>; warnings: string[] } {
  const stage = new Stage(layerTree(root, "personal"), "private");
  const { memories, problems } = readMemories(root, ["personal"]);
  const found = findEntries(stage, memories).sort(
    ({ entry: first }, { entry: second }) => byCodeUnit(first.key, second.key) || byCodeUnit(second.setBy, first.setBy),
  );
  return { stage, found, warnings: skippedWarnings(problems) };
}

async function setEntry(root: Root, key: string, value: string, dryRun: boolean | undefined): Promise<PersonaResult> {
  const objection = findUnsafe(root, `${key}: ${value}`);
  if (objection) throw new MemrepoError("refused", `Nothing was set. ${objection}`);
  const { stage, found, warnings } = readPersona(root);
  const known = found.find(({ entry }) => entry.key === key)?.entry;
  const path = known?.path ?? entryPath(key);
  const other = known ? undefined : found.find(({ entry }) => entry.path === path)?.entry;
  if (other) throw new MemrepoError("file-exists", `${path} holds the key "${other.key}". Rename that file first.`);

  const entry: PersonaEntry = { key, value, setBy: "user", evidence: [], date: localDay(), path };
  const before = known?.setBy === "consolidation" ? undefined : stage.read(path);
  const fields = entryFields(entry);
  stage.write(path, before ? editFields(path, before, fields) : renderMemoryFile(fields, ""));
  if (!dryRun) await applyPlan(root, stage.plan());
  return { entries: [entry], key, value, written: !dryRun, warnings };
}

function readTyped(name: keyof typeof LONGEST, typed: string | undefined): string {
  const text = oneLine(
    String(typed ?? "")
      .toWellFormed()
      .normalize(),
  );
  if (text === "")
    throw new MemrepoError("invalid-option", `The ${name} is missing, as in: memrepo persona set editor Helix`);
  if (text.length <= LONGEST[name]) return text;
  throw new MemrepoError(
    "invalid-option",
    `The ${name} has ${text.length} characters, over the limit of ${LONGEST[name]}.`,
  );
}

/** The entries among personal memories. One that is retired or superseded is not in force, as in `recall`. */
export function findEntries(
  stage: Stage,
  memories: readonly Memory[],
): Array<{ entry: PersonaEntry; isActive: boolean }> {
  const statusOf = statusAmong(memories);
  return memories.filter(isPersonaEntry).map((memory) => {
    const { path, fields, summary, date = null } = memory;
    const entry: PersonaEntry = {
      key: (textOf(fields.key) || path.replace(/^.*\/|\.md$/gi, "")).normalize(),
      value: summary,
      setBy: isLearnt(stage.read(path) ?? Buffer.alloc(0)) ? "consolidation" : "user",
      evidence: listOf(fields.evidence),
      date,
      path,
    };
    return { entry, isActive: statusOf(memory) === "active" };
  });
}

/** The key names the file where every file system allows it. */
export function entryPath(key: string): string {
  const isSafe = toFileStem(key) === key && isMemoryPath(`${key}.md`);
  return `${PERSONA_FOLDER}/${isSafe ? key : `${slugify(key) || "key"}-${shortHash(key, 6)}`}.md`;
}

/** `recall` shows a title and a summary, so these are the key and the value. */
export function entryFields({ key, value, evidence, date }: PersonaEntry): Fields {
  return {
    // A new value has a new id, so that whatever superseded the old one does not hide it.
    id: `persona-${slugify(key)}-${shortHash(`${key}\n${value}`, 6)}`,
    key,
    title: key,
    summary: value,
    type: "persona",
    status: "active",
    evidence,
    last_reviewed: date ?? undefined,
  };
}

/** Why a text must not be kept for agents to read: a secret, hidden text or an injection. */
export function findUnsafe({ settings }: Root, text: string): string | undefined {
  return findDanger(text, { forbidden: forbiddenPatterns(settings["redaction.patterns"]) });
}
