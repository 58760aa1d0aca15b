import type { ReadText } from "../../agents/hosts/loaded-rules.js";
import { toComparable } from "../../agents/hosts/loaded-rules.js";
import { checkFile } from "../../check/validate/check-file.js";
import { editFields, withBody } from "../../store/edit-fields.js";
import { FROM_EXPORT, readMarks } from "../../store/import-marks.js";
import { headerList, readHeader } from "../../store/instructions/header.js";
import { DURABLE_LAYERS } from "../../store/layout.js";
import type { Memory } from "../../store/memory.js";
import { activeMemories } from "../../store/memory.js";
import type { Plan } from "../../store/plan.js";
import { readMemories } from "../../store/read-memories.js";
import type { Root } from "../../store/root.js";
import { Stage } from "../../store/stage.js";
import { folderTree } from "../../store/tree.js";
import { localDay } from "../../text/dates.js";
import { toLf } from "../../text/encoding.js";
import { MemrepoError } from "../../text/errors.js";
import { expandBraces } from "../../text/glob.js";
import { shortHash } from "../../text/hash.js";
import { shorten } from "../../text/lines.js";
import { groupBy } from "../../text/list.js";
import { FRAME, keyOf, readBlock, sealOf } from "./block.js";
import { globsOf } from "./layout.js";
import type { ExportRecord } from "./record.js";
import { readRule, renderRule } from "./rule-text.js";

/** A change that someone made inside an export, and that memory does not hold yet. */
export interface HandEdit {
  path: string;
  /** The memory whose part was edited or deleted. Absent for text that is new. */
  memory?: Memory;
  /** Empty for a deletion. */
  text: string;
  /** The globs that a rule file's header has been given. */
  paths?: string[];
  /** Set for an edit of the index or of a heading, which has no memory to go to. */
  isOfFrame?: boolean;
  /** The memory has changed since the export too, so taking the edit would undo that. */
  isClash?: boolean;
}

const FRAME_LINE =
  /^(?:## (?:Project|More) rules|Before (?:you work on|a task,) .*|(?:@[./]*|Follow the rules in )AGENTS\.md\.?|[-*] \[.*\]\(.*\.md\))$/;

/** `memories` are the working tree's, of every status. */
export function findHandEdits(root: Root, record: ExportRecord, read: ReadText): HandEdit[] {
  const files = Object.entries(record.files);
  if (files.length === 0) return [];
  const { memories } = readMemories(root, DURABLE_LAYERS);
  const byKey = new Map(memories.map((memory) => [keyOf(memory.id), memory]));
  const active = new Set(activeMemories(memories));
  const isKnown = knownLines(memories);

  return files.flatMap(([path, { ids = [] }]) => {
    const text = read(path) ?? "";
    const parts = readBlock(path, text);
    if (!parts) return [];
    const edits = parts.flatMap((part): HandEdit[] => {
      if (sealOf(part) === part.seal) return [];
      const seal = (version: string): string => sealOf({ key: part.key, text: version });
      const memory = byKey.get(part.key);
      const { own, added } = part.key === FRAME ? splitFrame(part.text) : splitAdded(part.text, memory);
      const fresh = added.split("\n").every(isKnown) ? [] : [{ path, text: added }];
      if (seal(own) === part.seal) return fresh;
      if (part.key === FRAME) return [...fresh, { path, text: own, isOfFrame: true }];
      if (!memory || !active.has(memory))
        return own.split("\n").every(isKnown) ? fresh : [...fresh, { path, text: own }];
      const current = seal(renderRule(root, memory, path));
      const onceTaken = renderRule(root, { ...memory, ...readRule(root, memory, path, own) }, path);
      return [own, onceTaken].map(seal).includes(current)
        ? fresh
        : [...fresh, { path, memory, text: own, isClash: current !== part.seal }];
    });
    const inFile = ids.flatMap((id) => byKey.get(keyOf(id)) ?? []).filter((memory) => active.has(memory));
    const present = new Set(parts.map(({ key }) => key));
    // Someone may have deleted the comment alone.
    const deleted = inFile.filter(
      (memory) =>
        !present.has(keyOf(memory.id)) && !toComparable(text).includes(toComparable(renderRule(root, memory, path))),
    );
    return [...edits, ...deleted.map((memory) => ({ path, memory, text: "" })), ...editedGlobs(path, text, inFile)];
  });
}

/** Whether memory holds a line: whole, or as a part of what was imported from an export, which may have been rewrapped. */
function knownLines(memories: readonly Memory[]): (line: string) => boolean {
  const linesOf = (some: readonly Memory[]): string[] =>
    some.flatMap(({ title, summary, body }) => [title, summary, ...body.split("\n")]).map(toComparable);
  const isFromExport = (memory: Memory): boolean => readMarks(memory).some(({ file }) => file.endsWith(FROM_EXPORT));
  let known: { whole: Set<string>; added: string } | undefined;
  return (line) => {
    known ??= { whole: new Set(linesOf(memories)), added: linesOf(memories.filter(isFromExport)).join("\n") };
    return known.whole.has(toComparable(line)) || known.added.includes(toComparable(line));
  };
}

function splitFrame(text: string): { own: string; added: string } {
  const lines = groupBy(text.split("\n"), (line) => FRAME_LINE.test(line.trimEnd()));
  return { own: lines.get(true)?.join("\n") ?? "", added: lines.get(false)?.join("\n").trim() ?? "" };
}

/** Another item or a heading below a rule of one line is a rule of its own. */
function splitAdded(text: string, memory: Memory | undefined): { own: string; added: string } {
  const at = memory?.body === "" ? text.search(/\n(?:[-*+]|#+) /) : -1;
  return at === -1 ? { own: text, added: "" } : { own: text.slice(0, at).trim(), added: text.slice(at).trim() };
}

/** A rule file's name ends in a hash of the globs that it was written with. */
function editedGlobs(path: string, text: string, memories: readonly Memory[]): HandEdit[] {
  const { paths, globs, applyTo } = readHeader(toLf(text)).fields;
  const typed = headerList(paths ?? globs ?? applyTo);
  const isSame = (memory: Memory): boolean =>
    globsOf(memory).flatMap(expandBraces).join() === typed.flatMap(expandBraces).join();
  const unchanged = memories.filter((memory) => path.includes(`-${shortHash(globsOf(memory).join(), 6)}.`));
  return typed.length === 0
    ? []
    : unchanged.filter((memory) => !isSame(memory)).map((memory) => ({ path, memory, text: "", paths: typed }));
}

export function describeHandEdit({ path, memory, text, paths, isOfFrame, isClash }: HandEdit): string {
  if (isClash)
    return `${path}: the rule ${memory?.id} was edited by hand, and its memory has changed too. To keep both, move the edit to ${memory?.path}; "--on-conflict replace" takes the edit alone`;
  if (isOfFrame)
    return `${path}: the index or a heading was edited. Those are generated: undo that, or delete the whole block`;
  if (!memory) return `${path}: "${shorten(text, 60)}" was added by hand`;
  return `${path}: ${paths ? "the globs of" : "the rule"} ${memory.id} ${paths ? "were edited" : text ? "was edited" : "was deleted"} by hand`;
}

export function assertNoneOverwritten(edits: readonly HandEdit[]): void {
  if (edits.length === 0) return;
  const list = edits.map((edit) => `\n  ${describeHandEdit(edit)}`).join("");
  throw new MemrepoError(
    "hand-edited",
    `No file was changed, since that would overwrite an edit. "memrepo import" brings it into memory:${list}`,
  );
}

/** Changes the memories as their exported parts were changed. A deleted rule is retired. */
export function planHandEdits(root: Root, edits: readonly HandEdit[], takesClashes: boolean): Plan {
  const clash = takesClashes ? undefined : edits.find(({ isClash }) => isClash);
  if (clash) throw new MemrepoError("hand-edited", `Nothing was imported. ${describeHandEdit(clash)}.`);
  const taken = new Map<Memory, { path: string; said: string }>();
  const stage = new Stage(folderTree(root.dir), "root");
  for (const { path, memory, text, paths } of edits) {
    if (!memory || memory.origin) continue;
    const before = stage.read(memory.path) ?? Buffer.alloc(0);
    const { body, ...headline } = text ? readRule(root, memory, path, text) : { body: undefined };
    if (!paths) {
      const said = JSON.stringify([headline, body]);
      const other = taken.get(memory) ?? { path, said };
      if (other.said !== said)
        throw new MemrepoError(
          "hand-edited",
          `Nothing was imported: ${other.path} and ${path} hold different edits of ${memory.id}. Make them the same.`,
        );
      taken.set(memory, other);
    }
    const fields = paths ? { paths } : text ? { ...headline, last_reviewed: localDay() } : { status: "deprecated" };
    const after = withBody(editFields(memory.path, before, fields), body);
    const [error] = checkFile(root, memory.path, after).filter(({ severity }) => severity === "error");
    if (error)
      throw new MemrepoError(
        "refused",
        `Nothing was imported: with the edit in ${path}, ${memory.id} would not pass validation. ${error.message}`,
      );
    stage.write(memory.path, after);
  }
  return stage.plan();
}
