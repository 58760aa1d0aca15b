// In prose only ASCII counts, since Chinese and Japanese put no space around a path.
const IN_PROSE = /(?<![\w.@/\\-])[\w@-]*[./\\][\w.@/\\-]+/g;
const IN_CODE = /`([^`\n]{3,300})`/g;
const PLACE_IN_FILE = /(?:#.*|:\d[\d:-]*)$/;

/** Whatever in a text may be a path of the project, with the offset of its first mention. Most are not. */
export function findMentions(text: string, from: number): Map<string, number> {
  const mentions = new Map<string, number>();
  const body = text.slice(from);
  for (const { 0: whole, 1: code, index } of [...body.matchAll(IN_CODE), ...body.matchAll(IN_PROSE)]) {
    const typed = (code ?? whole).replaceAll("\\", "/").replace(PLACE_IN_FILE, "");
    const path = typed.replace(/^\.\//, "").replace(/[./]{1,4}$/, "");
    const isInside = path !== "" && !path.startsWith("/") && !path.includes("../");
    if (isInside && /[./]/.test(typed) && !mentions.has(path)) mentions.set(path, from + index);
  }
  return mentions;
}
