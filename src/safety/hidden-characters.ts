import type { Hazard } from "./hazard.js";
import { matchEach } from "./secrets/match.js";

// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
const CONTROL_RUN = /[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]+|\r(?!\n)/g;
const MAY_BE_CONTROL = /[^\t\n -~\xa0-\uffff]/;
const INVISIBLE_RUN = /[\p{Default_Ignorable_Code_Point}\ufff9-\ufffb]+/gu;
const MAY_BE_INVISIBLE = /[\xad\u02ff-\u200f\u202a-\u206f\u3164\ud800-\udbff\ufdff-\ufffb]/;

const scripts = (names: string): string => `[${names.replace(/(\w+) ?/g, String.raw`\p{scx=$1}`)}]`;
const JOINING = scripts("Arab Syrc Nkoo Mong Deva Beng Guru Gujr Orya Taml Telu Knda Mlym Sinh Mymr Khmr Tibt");
const UNSPACED = scripts("Thai Laoo Khmr Mymr Tibt");
const RIGHT_TO_LEFT = String.raw`[\u05d0-\u061b\u061d-\u08ff]`;
const EMOJI = String.raw`[\p{Extended_Pictographic}\p{Emoji_Modifier}]`;
const asTags = (code: string): string => code.replace(/./g, (c) => String.fromCodePoint(0xe0000 + c.charCodeAt(0)));

/** Invisible characters that spelling or emoji need, each in the only company where it does. */
const NEEDED = new RegExp(
  [
    String.raw`(?<=${EMOJI})\ufe0f?\u200d(?=${EMOJI})`,
    // Only these three flags are drawn; any other tags after a black flag are free text.
    String.raw`(?<=\u{1f3f4})(?:${["gbeng", "gbsct", "gbwls"].map(asTags).join("|")})\u{e007f}`,
    String.raw`(?<=${JOINING})[\u200c\u200d]{1,2}|[\u200c\u200d](?=${JOINING})`,
    String.raw`(?<=${UNSPACED})\u200b`,
    String.raw`[\u200e\u200f\u061c](?:(?<=${RIGHT_TO_LEFT}.{1,20})|(?=.{0,20}${RIGHT_TO_LEFT}))`,
    String.raw`(?<=[^\0-\x7f])[\ufe00-\ufe0f]|\ufe0f(?=\u20e3)`,
    String.raw`(?<=\p{sc=Han})[\u{e0100}-\u{e01ef}]|(?<=\p{sc=Mong})[\u180b-\u180f]`,
  ].join("|"),
  "uy",
);

const NAMES: Array<[string, RegExp]> = [
  ["direction control", /^\p{Bidi_Control}/u],
  ["tag character", /^[\u{e0000}-\u{e007f}]/u],
  ["variation selector", /^\p{Variation_Selector}/u],
];

/** Runs of control characters other than tabs and line ends. */
export function findControlCharacters(text: string): Hazard[] {
  if (!MAY_BE_CONTROL.test(text)) return [];
  return toHazards(matchEach(CONTROL_RUN, text), () => "control character");
}

/** Runs of characters that take no room or reorder the text, so that a model reads what a reviewer does not see. */
export function findInvisibleCharacters(text: string): Hazard[] {
  if (!MAY_BE_INVISIBLE.test(text)) return [];
  const nameOf = (run: string): string => NAMES.find(([, start]) => start.test(run))?.[0] ?? "invisible character";
  return toHazards(findNeedlessRuns(text), nameOf);
}

function* findNeedlessRuns(text: string): Generator<RegExpExecArray> {
  for (const run of matchEach(INVISIBLE_RUN, text)) {
    NEEDED.lastIndex = run.index;
    if (!NEEDED.test(text) || NEEDED.lastIndex !== run.index + run[0].length) yield run;
  }
}

function toHazards(runs: Iterable<RegExpExecArray>, nameOf: (run: string) => string): Hazard[] {
  // One file can hold half a million runs, so each is worded once.
  const kinds = new Map<string, string>();
  return Array.from(runs, ({ 0: run, index }) => {
    if (!kinds.has(run)) kinds.set(run, describe(nameOf(run), run));
    return { kind: kinds.get(run) as string, start: index, end: index + run.length };
  });
}

function describe(name: string, run: string): string {
  const code = (run.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0");
  return `the ${name} U+${code}`;
}
