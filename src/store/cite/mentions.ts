import { matchEach } from "../../safety/secrets/match.js";

// In prose only ASCII counts, since Chinese and Japanese put no space around a path.
// It starts at the first separator and looks back, which is faster than trying every word.
const IN_PROSE = /[./\\](?<=([\w@-]*).)[\w.@/\\-]+/g;
const IN_CODE = /`([^`\n]{3,300})`/g;
const PLACE_IN_FILE = /(?:#.*|:\d[\d:-]*)$/;

/** Whatever in a text may be a path of the project, with the offset of its first mention. Most are not. */
export function findMentions(text: string, from: number): Map<string, number> {
  const mentions = new Map<string, number>();
  const add = (written: string, offset: number): void => {
    const typed = written.replaceAll("\\", "/").replace(PLACE_IN_FILE, "");
    if (!/[./]/.test(typed)) return;
    const path = typed.replace(/^\.\//, "").replace(/[./]{1,4}$/, "");
    const isInside = path !== "" && !path.startsWith("/") && !path.includes("../");
    if (isInside && !mentions.has(path)) mentions.set(path, offset);
  };
  const body = text.slice(from);
  for (const { 1: code = "", index } of matchEach(IN_CODE, body)) add(code, from + index);
  for (const { 0: rest, 1: start = "", index } of matchEach(IN_PROSE, body))
    add(start + rest, from + index - start.length);
  return mentions;
}
