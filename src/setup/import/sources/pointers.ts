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
const INDEX_LINE = /^[-*] +\[[^[\]]+\]\(([^():]+\.md)\)(?: *[—–:-].*)?$/;

/** The `@path` imports outside code. */
export function listImports(text: string): Pointer[] {
  if (LINK_TEXT.test(text.trimEnd())) return [{ target: text.trimEnd(), line: 1, isAlone: true }];
  return proseLines(text).flatMap((typed, at) => {
    const isAlone = /^\s*(?:[-*]\s+)?$/.test(typed.replace(IMPORT, ""));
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
