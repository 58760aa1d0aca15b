import { editText } from "../../store/edit-fields.js";
import { renderMemoryFile } from "../../store/memory-file.js";
import type { Stage } from "../../store/plan.js";
import { decodeText } from "../../text/encoding.js";
import { MemrepoError } from "../../text/errors.js";
import type { Wording } from "./wording.js";

const BEGIN = "<!-- memrepo:begin";
const END = "<!-- memrepo:end -->";

/** A page with nothing on it yet. Its id keeps it apart from a team memory of the same file name. */
export function blankPage(path: string, title: string): Buffer {
  const id = `personal-${path.replace(/^.*\/|\.md$/g, "")}`;
  return renderMemoryFile({ id, title, summary: title, type: "personal-track" }, `# ${title}`);
}

/** Replaces the generated part of a page, and keeps whatever the user wrote around it. */
export function writePage(stage: Stage, path: string, title: string, lines: readonly string[], wording: Wording): void {
  const bytes = stage.read(path);
  const text = bytes ? decodeText(bytes, path) : "";
  const [begin, end] = [text.indexOf(BEGIN), text.indexOf(END)];
  if (begin === -1 && lines.length === 0) return;
  if (begin === -1 ? end !== -1 : end < begin) {
    const message = `${path} has only one of the comments around its generated part. Restore the other, or delete this one.`;
    throw new MemrepoError("broken-file", message);
  }
  const edited = editText(bytes ?? blankPage(path, title), (page, lineEnd) => {
    const part = [`${BEGIN} ${wording.keepOut} -->`, "", ...lines, "", END].join(lineEnd);
    if (begin === -1) return page.trimEnd() + lineEnd + lineEnd + part + lineEnd;
    return page.slice(0, begin) + part + page.slice(end + END.length);
  });
  stage.write(path, edited);
}
