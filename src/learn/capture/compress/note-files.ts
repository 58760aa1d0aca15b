import { LAYER_FOLDERS } from "../../../store/layout.js";
import { isSealed, renderSealed } from "../../../store/sealed.js";
import type { Stage } from "../../../store/stage.js";
import type { Fields } from "../../../store/yaml/write.js";

/** Writes a note as `name`, or beside it when a person wrote or edited the file of that name. Returns its id. */
export function writeNote(stage: Stage, name: string, fields: Fields, lines: readonly string[]): string {
  let id = name;
  for (let copy = 2; !isReplaceable(stage, id); copy++) id = `${name}-${copy}`;
  stage.write(notePath(id), renderSealed({ id, ...fields }, lines.join("\n")));
  return id;
}

export function removeNote(stage: Stage, id: string): void {
  if (isReplaceable(stage, id)) stage.write(notePath(id), undefined);
}

function isReplaceable(stage: Stage, id: string): boolean {
  const bytes = stage.read(notePath(id));
  return bytes === undefined || isSealed(bytes);
}

function notePath(id: string): string {
  return `${LAYER_FOLDERS.sessions}/${id}.md`;
}
