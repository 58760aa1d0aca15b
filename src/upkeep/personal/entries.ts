import { findObjection } from "../../review/gates/checks.js";
import { forbiddenPatterns } from "../../safety/redact.js";
import { toFileStem } from "../../store/evidence-names.js";
import { isMemoryPath } from "../../store/layout.js";
import { listOf, type Memory, statusAmong, textOf } from "../../store/memory.js";
import { isPersonaEntry, PERSONA_FOLDER } from "../../store/personal-paths.js";
import type { Stage } from "../../store/plan.js";
import type { Root } from "../../store/root.js";
import { isLearnt } from "../../store/sealed.js";
import type { Fields } from "../../store/yaml/write.js";
import { shortHash } from "../../text/hash.js";
import { slugify } from "../../text/slug.js";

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
  const lists = { tags: [], paths: [], source: [], evidence: ["Stated by its author"] };
  return findObjection(
    { ...lists, title: "", summary: "", body: text, layer: "personal", type: "persona", appliesTo: "all" },
    { origin: "command", forbidden: forbiddenPatterns(settings["redaction.patterns"]) },
  );
}
