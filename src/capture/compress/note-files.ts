import { LAYER_FOLDERS } from "../../store/layout.js";
import { renderMemoryFile } from "../../store/memory-file.js";
import type { Stage } from "../../store/stage.js";
import type { Fields } from "../../store/yaml/write.js";
import { shortHash } from "../../text/hash.js";

const CHECKSUM_LINE = /^checksum: "?(\w+)"?\n/m;

/** Writes a note as `name`, or beside it when a person wrote or edited the file of that name. Returns its id. */
export function writeNote(stage: Stage, name: string, fields: Fields, lines: readonly string[]): string {
  let id = name;
  for (let copy = 2; !isReplaceable(stage, id); copy++) id = `${name}-${copy}`;
  const body = lines.join("\n");
  const checksum = checksumOf(renderMemoryFile({ id, ...fields }, body).toString());
  stage.write(notePath(id), renderMemoryFile({ id, ...fields, checksum }, body));
  return id;
}

export function removeNote(stage: Stage, id: string): void {
  if (isReplaceable(stage, id)) stage.write(notePath(id), undefined);
}

function isReplaceable(stage: Stage, id: string): boolean {
  const text = stage.read(notePath(id))?.toString();
  return text === undefined || CHECKSUM_LINE.exec(text)?.[1] === checksumOf(text.replace(CHECKSUM_LINE, ""));
}

function checksumOf(text: string): string {
  return shortHash(text, 8);
}

function notePath(id: string): string {
  return `${LAYER_FOLDERS.sessions}/${id}.md`;
}
