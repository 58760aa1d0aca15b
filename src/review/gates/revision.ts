import { editFields, withBody } from "../../store/edit-fields.js";
import type { Revision } from "../../store/inbox/candidate.js";
import type { Memory } from "../../store/memory.js";
import { renderMemoryFile } from "../../store/memory-file.js";
import { shortHash } from "../../text/hash.js";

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
