import type { Decision } from "../../store/draft.js";
import { editFields, editText } from "../../store/edit-fields.js";
import { findFrontmatter } from "../../store/frontmatter.js";
import type { Memory } from "../../store/memory.js";
import { renderMemoryFile } from "../../store/memory-file.js";
import type { Fields } from "../../store/yaml/write.js";
import { shortHash } from "../../text/hash.js";

/** A change that `consolidate` derives from memories that exist. Plain data, so that it can wait in the inbox. */
export interface Revision {
  /** What it is about. The inbox holds one open revision for each subject. */
  subject: string;
  /** The same whenever the same change is proposed, so that a rejection holds. */
  key: string;
  decision: Decision;
  /** The memories that it rests on: each id, with what `basisOf` gave when it was proposed. */
  basis: Record<string, string>;
  /** The first is the memory that holds the statement afterwards. */
  changes: [Change, ...Change[]];
}

export interface Change {
  id: string;
  /** Set for a file that does not exist yet. */
  newPath?: string;
  fields: Fields;
  /** Takes the place of the file's body. */
  body?: string | undefined;
}

type Files = Array<[path: string, bytes: Buffer]>;

export function basisOf(memories: readonly Memory[]): Record<string, string> {
  return Object.fromEntries(memories.map((memory) => [memory.id, hashOf(memory)]));
}

function hashOf({ summary, body }: Memory): string {
  return shortHash(`${summary}\n${body}`, 12);
}

/** The files after a revision, or why it no longer fits these memories. */
export function applyRevision(
  { basis, changes }: Revision,
  active: readonly Memory[],
  read: (path: string) => Buffer | undefined,
): Files | string {
  const own = new Map(
    active.filter(({ id, origin }) => !origin && Object.hasOwn(basis, id)).map((one) => [one.id, one]),
  );
  for (const [id, hash] of Object.entries(basis)) {
    const memory = own.get(id);
    if (memory && hashOf(memory) === hash) continue;
    return `It rests on ${id}, which has changed or is not merged yet. Run "memrepo consolidate" again, or promote with --here.`;
  }
  const files: Files = [];
  for (const { id, newPath, fields, body } of changes) {
    const path = newPath ?? own.get(id)?.path;
    if (path === undefined) return `It changes ${id}, which is not there. Run "memrepo consolidate" again.`;
    const before = read(path);
    if (newPath && before) return `${path} exists already. Pull, then run "memrepo consolidate" again.`;
    files.push([
      path,
      before ? withBody(editFields(path, before, fields), body) : renderMemoryFile(fields, body ?? ""),
    ]);
  }
  return files;
}

function withBody(bytes: Buffer, body: string | undefined): Buffer {
  if (body === undefined) return bytes;
  return editText(
    bytes,
    (text, lineEnd) =>
      `${text.slice(0, findFrontmatter(text).bodyStart).trimEnd()}${`\n\n${body}\n`.replaceAll("\n", lineEnd)}`,
  );
}
