import { editFields, editText } from "../../store/edit-fields.js";
import { markKey, readMarks } from "../../store/import-marks.js";
import { MEMORIES } from "../../store/layout.js";
import { listOf, type Memory } from "../../store/memory.js";
import type { FileChange, Plan } from "../../store/plan.js";
import { layerTree } from "../../store/read-memories.js";
import type { Root } from "../../store/root.js";
import { folderTree } from "../../store/tree.js";
import { isYamlMap } from "../../store/yaml/simple.js";
import { localDay } from "../../text/dates.js";
import { count } from "../../text/lines.js";
import { codeSpan } from "../../text/markdown/write.js";
import { fileChange } from "../../upkeep/change.js";
import type { Decisions } from "./decide.js";
import type { Orphan } from "./earlier.js";

const CHANGE_LOG = `${MEMORIES}/memory_change_log.md`;
const MOST_NAMES = 10;

/** Supersedes existing memories, and names further sources in them. Those of other roots are read-only. */
export function planEdits(root: Root, live: readonly Memory[], decisions: Decisions, orphans: readonly Orphan[]): Plan {
  const outdated = new Set(orphans.map(({ mark }) => markKey(mark)));
  return live.flatMap((memory) => {
    const copies = decisions.copies.get(memory) ?? [];
    const isReplaced = decisions.replaced.has(memory.id);
    if (memory.origin !== undefined || (copies.length === 0 && !isReplaced)) return [];
    const before = layerTree(root, memory.layer).read(memory.path) ?? Buffer.alloc(0);
    // Without its mark, a section that is changed back counts as changed again.
    const marks = readMarks(memory).filter((mark) => !outdated.has(markKey(mark)));
    const { source } = memory.fields;
    const isListOfNames = ![source ?? ""].flat().some(isYamlMap);
    const after = editFields(memory.path, before, {
      status: isReplaced ? "superseded" : undefined,
      source:
        copies.length > 0 && isListOfNames
          ? [...new Set([...listOf(source), ...copies.map((copy) => copy.source)])]
          : undefined,
      imported: copies.length > 0 || memory.fields.imported ? [...marks, ...copies.map(({ mark }) => mark)] : undefined,
    });
    return fileChange(memory.path, before, after);
  });
}

/** `files` are the sources of the shared memories alone, since the log is committed. */
export function planLogEntry(root: Root, files: readonly string[], added: number, changed: number): FileChange {
  const before = folderTree(root.dir).read(CHANGE_LOG);
  const more = files.length > MOST_NAMES ? [count(files.length - MOST_NAMES, "more file")] : [];
  const names = [...files.slice(0, MOST_NAMES).map(codeSpan), ...more].join(", ") || "private notes";
  const entry = `- ${localDay()}: Imported ${names}: ${count(added, "shared memory", "shared memories")} added, ${changed} changed.`;
  const after = editText(before ?? Buffer.from("# Change log\n"), (text, lineEnd) => {
    const head = text.trimEnd();
    const endsInList = head.startsWith("- ", head.lastIndexOf("\n") + 1);
    return head + lineEnd.repeat(endsInList ? 1 : 2) + entry + lineEnd;
  });
  return fileChange(CHANGE_LOG, before, after);
}
