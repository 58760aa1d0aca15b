import { applyPlan } from "../../store/apply.js";
import { editFields } from "../../store/edit-fields.js";
import { withLockUnless } from "../../store/lock.js";
import { renderMemoryFile } from "../../store/memory-file.js";
import { Stage } from "../../store/plan.js";
import { layerTree, readMemories, skippedWarnings } from "../../store/read-memories.js";
import type { Root } from "../../store/root.js";
import { localDay } from "../../text/dates.js";
import { MemrepoError, oneOf } from "../../text/errors.js";
import { LIMITS } from "../../text/limits.js";
import { byCodeUnit, oneLine } from "../../text/lines.js";
import { entryFields, entryPath, findEntries, findUnsafe, type PersonaEntry } from "./entries.js";

const ACTIONS = ["get", "set", "list"] as const;
const LONGEST = { key: LIMITS.personaKeyLength, value: LIMITS.personaValueLength };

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
    const [key, value] = [readText("key", typedKey), readText("value", typedValue)];
    return withLockUnless(dryRun, root, () => setEntry(root, key, value, dryRun));
  }
  if (typedValue !== undefined || (action === "list" && typedKey !== undefined)) {
    throw new MemrepoError("invalid-option", `"persona ${action}" takes ${action === "get" ? "one key" : "no key"}.`);
  }
  const { found, warnings } = readPersona(root);
  const entries = found.flatMap(({ entry, isActive }) => (isActive ? entry : []));
  if (action === "list") return { entries, warnings };

  const key = readText("key", typedKey);
  const [entry, twin] = entries.filter((known) => known.key === key);
  if (entry && twin) warnings.push(`${twin.path} has the key "${key}" too. The value is that of ${entry.path}.`);
  return { entries: entry ? [entry] : [], key, value: entry?.value ?? null, warnings };
}

/** By key, and the user's own before a learnt one. */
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

function readText(name: keyof typeof LONGEST, typed: string | undefined): string {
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
