import { matchEach } from "../../safety/secrets/span.js";

/** Something of the project that a line may name. Most are examples, or belong to other projects. */
export interface Mention {
  kind: "path" | "script" | "target" | "name";
  name: string;
  offset: number;
  /** The whole line that holds it. */
  text: string;
}

// In prose only ASCII counts, since Chinese and Japanese put no space around a path.
// It starts at the first separator and looks back, which is faster than trying every word.
const IN_PROSE = /[./\\](?<=([\w@-]*).)[\w.@/\\-]+/g;
const IN_CODE = /`([^`\n]{3,300})`/g;
const PLACE_IN_FILE = /(?:#.*|:\d[\d:-]*)$/;
const FENCE = /^[ \t>]*(?:```|~~~)[^`]*$/;
const RUN = /\b(?:(?:npm|bun) run|(?:pnpm|yarn)(?: run)?|(make)) +(\w(?:[\w:.-]*\w)?)(?![\w:.-]*[*<{/])/g;
/** A name of one word is too common to tell anything by. */
const COMPOUND = /[a-z\d][A-Z]|[A-Za-z\d]_[A-Za-z]/;
const DECLARED = /\b(?:const|let|var|function|def|fn|func) +(\w+) *[=(:<]/g;
const WORD = /(?<![\w/-])[A-Za-z_]\w{5,80}(?![\w/*-])/g;
/** A line that says so itself, or forbids the thing, is right without it. */
const SAYS_GONE =
  /\b(?:removed|deleted|renamed|replaced|retired|deprecated|formerly|no longer|is gone)\b|❌|已(?:删除|移除|废弃)|削除(?:済|され)|廃止|삭제[됨되]|제거[됨되]/i;

/** Whatever in a text may be a path of the project, with the offset of its first mention. */
export function findPaths(text: string): Map<string, number> {
  const paths = new Map<string, number>();
  const add = (written: string, offset: number): void => {
    const typed = written.replaceAll("\\", "/").replace(PLACE_IN_FILE, "");
    if (!/[./]/.test(typed)) return;
    const path = typed.replace(/^\.\//, "").replace(/[./]{1,4}$/, "");
    const isInside = path !== "" && !path.startsWith("/") && !path.includes("../");
    if (isInside && !paths.has(path)) paths.set(path, offset);
  };
  for (const { 1: code = "", index } of matchEach(IN_CODE, text)) add(code, index);
  for (const { 0: rest, 1: start = "", index } of matchEach(IN_PROSE, text)) add(start + rest, index - start.length);
  return paths;
}

/** Paths count anywhere; scripts, targets and names only in code. Before `bodyStart`, only the summary counts. */
export function findMentions(whole: string, bodyStart: number): Mention[] {
  const mentions: Mention[] = [];
  // A sample of code may declare a name of its own that the project happened to have too.
  const declared = new Set([...matchEach(DECLARED, whole)].map((found) => found[1]));
  let [next, isFenced] = [0, false];
  for (const text of whole.split("\n")) {
    const start = next;
    next += text.length + 1;
    if (start < bodyStart && !text.startsWith("summary:")) continue;
    if (FENCE.test(text)) isFenced = !isFenced;
    const add = (kind: Mention["kind"], name: string, at: number): void => {
      if (!SAYS_GONE.test(text.replace(IN_CODE, ""))) mentions.push({ kind, name, offset: start + at, text });
    };
    for (const [path, at] of findPaths(text)) add("path", path, at);
    for (const { 0: code, index } of isFenced ? [{ 0: text, index: 0 }] : matchEach(IN_CODE, text)) {
      for (const run of matchEach(RUN, code)) add(run[1] ? "target" : "script", run[2] ?? "", index + run.index);
      for (const word of matchEach(WORD, code))
        if (COMPOUND.test(word[0]) && !declared.has(word[0])) add("name", word[0], index + word.index);
    }
  }
  return mentions;
}

const SOURCE = /\.(?:[cm]?[jt]sx?|vue|svelte|py|go|rs|rb|php|java|kt|swift|cs|[ch](?:pp)?|cc|scala|dart|exs?|sh)$/;
const DEFINITION =
  /\b(?:function|class|interface|enum|struct|trait|def|fn|func(?: \([^)\n]*\))?) +(\w+)|^(?:export |pub )?(?:const|let|var|type) +(\w+)|^[ \t]+(?:(?:public|private|protected|static|async) )+(\w+)[(<]/gm;

/** The kind of thing that a file can define. */
export function kindIn(path: string): Mention["kind"] | undefined {
  if (/(?:^|\/)package\.json$/.test(path)) return "script";
  if (/(?:^|\/)(?:GNU)?makefile$|\.mk$/i.test(path)) return "target";
  return SOURCE.test(path) ? "name" : undefined;
}

/** What a file defines. A name that it only uses may be a library's, which is not gone when its last use is. */
export function definedIn(kind: Mention["kind"], text: string): string[] {
  if (kind === "name") return [...text.matchAll(DEFINITION)].map((found) => found[1] ?? found[2] ?? found[3] ?? "");
  if (kind === "target")
    return [...text.matchAll(/^(\w[\w. -]*):(?!=)/gm)].flatMap(([, names = ""]) => names.split(" "));
  const scripts = /"scripts"\s*:\s*\{((?:[^"}]|"(?:[^"\\]|\\.)*")*)/.exec(text)?.[1] ?? "";
  return [...scripts.matchAll(/"([\w:.-]+)"\s*:/g)].map(([, name = ""]) => name);
}
