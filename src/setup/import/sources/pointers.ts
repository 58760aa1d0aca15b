import { blankFences } from "../../../text/markdown/parse.js";

/** A place where a file names another that its host then loads. */
export interface Pointer {
  target: string;
  line: number;
  /** The line says nothing else. */
  isAlone: boolean;
}

/** Only paths with an extension count, since `@scope/package` and `@name` are none. */
const IMPORT = /(?<=^|[\s(：])@(?:import +)?([\p{L}\p{N}_.~/\\-]*[\p{L}\p{N}_-]\.[a-z]{2,8})(?![\w/-])/giu;
/** Where git makes no symbolic links, it leaves a file that holds only the target's path. */
const LINK_TEXT = /^[\w./-]+\.mdc?$/;
/** A file whose one line is an import and one short word, as in "See @AGENTS.md", has no room for a rule. */
const LEAD_IN_BYTES = 9;
const INDEX_LINE = /^[-*] +\[[^[\]]+\]\(([^():]+\.md)\)(?: *[—–:-].*)?$/;

/** The `@path` imports outside code. */
export function listImports(text: string): Pointer[] {
  if (LINK_TEXT.test(text.trimEnd())) return [{ target: text.trimEnd(), line: 1, isAlone: true }];
  const isOneLine = text.match(/^(?!#+ ).*\S/gm)?.length === 1;
  return proseLines(text).flatMap((typed, at) => {
    const rest = typed
      .replace(IMPORT, "")
      .replace(/^\s*[-*]\s/, "")
      .trim();
    const isAlone = rest === "" || (isOneLine && !/\s\p{L}/u.test(rest) && Buffer.byteLength(rest) <= LEAD_IN_BYTES);
    const found = [...typed.replace(/`[^`]*`/g, "").matchAll(IMPORT)];
    return found.map(([, target = ""]) => ({ target, line: at + 1, isAlone: isAlone && found.length === 1 }));
  });
}

/** The lines of a MEMORY.md that list a note. */
export function listIndexEntries(text: string): Pointer[] {
  return proseLines(text).flatMap((typed, at) => {
    const target = INDEX_LINE.exec(typed.trimEnd())?.[1];
    return target ? [{ target, line: at + 1, isAlone: true }] : [];
  });
}

function proseLines(text: string): string[] {
  return blankFences(text).split("\n");
}
