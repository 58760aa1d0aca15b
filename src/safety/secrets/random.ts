import { matchEach } from "./match.js";
import type { Secret } from "./span.js";

const LONG_RUN = /(?<![\w+/\\-])[\w+/-]{32,}={0,2}|(?<=\\[nrt])[\w+/-]{32,}={0,2}/g;
const CHECKSUM = /^sha\d{1,3}-/;
// A change of character class, other than the capital that starts a word.
const CLASS_CHANGE = /[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])/g;
// Random base64 changes at about 0.42 of its characters, camelCase names and paths at under 0.2.
const MIN_CHANGE_RATE = 0.27;

/** Keys with no known prefix and no label. They mix both cases and digits, which hashes and UUIDs never do. */
export function* findRandomStrings(text: string): Generator<Secret> {
  for (const { 0: run, index: start } of matchEach(LONG_RUN, text)) {
    const sample = run.slice(0, 256);
    if (CHECKSUM.test(sample) || !/[g-z]/.test(sample) || !/[G-Z]/.test(sample) || !/\d/.test(sample)) continue;
    const letters = sample.replace(/[a-f\d-]{12,}/g, "-");
    const changes = letters.match(CLASS_CHANGE)?.length ?? 0;
    if (changes / sample.length >= MIN_CHANGE_RATE) yield { kind: "random-string", start, end: start + run.length };
  }
}
