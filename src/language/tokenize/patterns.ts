const NON_ASCII = /[\u0080-\uffff]/;

/** What may stand inside an identifier, a path, a version or a contraction. */
const JOINER = "(?:_{1,2}|::|[.']|-|/)";
/** The end of `C++`, `C#` and `F#`. */
const LANGUAGE_SUFFIX = String.raw`(?:(?<=\b[CcFf])(?:\+\+|#)(?!\w))`;

const UNSPACED_SCRIPTS = ["Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar"];
/** Part of Japanese words, but of no script of its own. */
const LONG_VOWEL_MARK = "ー";
const COMBINING_ACCENT = String.raw`[\u0300-\u036f]`;
const INVISIBLE = String.raw`\p{Default_Ignorable_Code_Point}`;

interface UnicodePatterns {
  /** A run of an unspaced script, a chain in any other script, or an emoji. */
  word: RegExp;
  unspaced: RegExp;
  /** Marks on Latin and Greek letters. Elsewhere a mark makes another letter: か and が, и and й. */
  accents: RegExp;
  invisible: RegExp;
}

let compiled: UnicodePatterns | undefined;

export function isAscii(text: string): boolean {
  return !NON_ASCII.test(text);
}

/** Letters and digits with the joiners between them. The bound keeps a huge dotted blob off the regex stack. */
export function chainPattern(letter: string): string {
  return `${letter}+(?:${JOINER}${letter}+){0,24}${LANGUAGE_SUFFIX}?`;
}

/** Compiled on first use: Unicode classes cost milliseconds, which a process that sees only ASCII need not pay. */
export function unicodePatterns(): UnicodePatterns {
  compiled ??= compileUnicodePatterns();
  return compiled;
}

function compileUnicodePatterns(): UnicodePatterns {
  const unspaced = `[${UNSPACED_SCRIPTS.map((script) => `\\p{sc=${script}}`).join("")}${LONG_VOWEL_MARK}]`;
  const spacedLetter = String.raw`[[\p{L}\p{N}\p{M}]--${unspaced}]`;
  return {
    word: new RegExp(String.raw`${unspaced}+|${chainPattern(spacedLetter)}|\p{Extended_Pictographic}`, "gv"),
    unspaced: new RegExp(`^${unspaced}`, "v"),
    accents: new RegExp(String.raw`(?<=[\p{sc=Latin}\p{sc=Greek}])${COMBINING_ACCENT}+|[\u064B-\u0652\u0670]+`, "gv"),
    invisible: new RegExp(INVISIBLE, "gv"),
  };
}
