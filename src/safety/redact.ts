import { MemrepoError } from "../text/errors.js";
import { hasPasswordLikeWord } from "./secrets/logins.js";
import { findSecretlintSecrets } from "./secrets/secretlint.js";
import { MARKER, matchEach, mergeSpans, type Secret } from "./secrets/span.js";
import { findSuspects } from "./secrets/suspects.js";
import { findRandomStrings } from "./secrets/tokens.js";

export type { Secret };

/** The secrets in text that is meant to be committed, in order. A finding blocks a write, so doubtful ones are left out. */
export function findSecrets(text: string): Secret[] {
  const own = mergeSpans(findSuspects(text).filter((suspect) => suspect.certain));
  return mergeSpans([...own, ...findSecretlintSecrets(text)]);
}

/** Broader than redaction, since a false alarm here costs only a person's word. */
export function mayHoldCredential(text: string): boolean {
  return redact(text).count > 0 || hasPasswordLikeWord(text);
}

export interface RedactOptions {
  /** The user's own patterns; every match is removed. */
  forbidden?: readonly RegExp[];
  /** `labelled` spares bare random strings, for text that is an id. `none` removes only what the user marked or forbade. */
  detect?: "all" | "labelled" | "none";
}

const PRIVATE_TAG = /<(\/?)private(?:\s[^<>]{0,200})?>/gi;
// A marker can create the word boundary that a neighbouring secret lacked, so passes repeat until nothing changes.
const MAX_PASSES = 8;

/** Replaces whatever may be a secret with `[REDACTED:kind]`. Redacting the result again changes nothing. */
export function redact(text: string, options: RedactOptions = {}): { text: string; count: number } {
  const result = { text, count: 0 };
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const spans = findUnredacted(result.text, options);
    if (spans.length === 0) break;
    result.text = replaceSpans(result.text, spans);
    result.count += spans.length;
  }
  return result;
}

function findUnredacted(text: string, { forbidden = [], detect = "all" }: RedactOptions): Secret[] {
  const found = [
    ...findPrivateSpans(text),
    ...(detect === "none" ? [] : findSuspects(text)),
    ...forbidden.flatMap((pattern) => findMatches(text, pattern, "forbidden")),
    ...(detect === "all" ? findRandomStrings(text) : []),
  ];
  if (found.length === 0) return [];
  // Merged with the markers, a span inside one vanishes, and a span across one swallows it whole.
  const markers = findMatches(text, MARKER, "secret");
  const markerEnds = new Map(markers.map(({ start, end }) => [start, end]));
  return mergeSpans([...found, ...markers]).filter(({ start, end }) => markerEnds.get(start) !== end);
}

/** Every match that is not empty, whatever the pattern's flags. */
export function findMatches(text: string, pattern: RegExp, kind: string): Secret[] {
  const everywhere = new RegExp(pattern.source, `${pattern.flags.replace(/[gy]/g, "")}g`);
  return [...text.matchAll(everywhere)]
    .filter((match) => match[0] !== "")
    .map((match) => ({ kind, start: match.index, end: match.index + match[0].length }));
}

/** Spans nest, and an unclosed one runs to the end. */
function findPrivateSpans(text: string): Secret[] {
  const spans: Secret[] = [];
  let depth = 0;
  let start = 0;
  for (const tag of matchEach(PRIVATE_TAG, text)) {
    if (tag[1] === "") {
      if (depth++ === 0) start = tag.index;
    } else if (depth > 0 && --depth === 0) {
      spans.push({ kind: "private", start, end: tag.index + tag[0].length });
    }
  }
  if (depth > 0) spans.push({ kind: "private", start, end: text.length });
  return spans;
}

function replaceSpans(text: string, spans: readonly Secret[]): string {
  let result = "";
  let position = 0;
  for (const { kind, start, end } of spans) {
    result += `${text.slice(position, start)}[REDACTED:${kind}]`;
    position = end;
  }
  return result + text.slice(position);
}

/** The setting `redaction.patterns`, compiled. */
export function forbiddenPatterns(sources: readonly string[]): RegExp[] {
  return sources.map(compileForbidden);
}

// The message gives the pattern's place and not its text, which is itself sensitive.
function compileForbidden(pattern: string, index: number): RegExp {
  for (const flags of ["imu", "im"]) {
    try {
      return new RegExp(pattern, flags);
    } catch {
      // Unicode mode allows \p{…} but refuses needless escapes such as \-.
    }
  }
  throw new MemrepoError(
    "invalid-config",
    `Entry ${index + 1} of redaction.patterns is not a regular expression. Mend or remove it; nothing was written.`,
  );
}
