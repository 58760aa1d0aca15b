import { findAssignedSecrets } from "./assignments.js";
import { findLogins } from "./logins.js";
import { findManifestSecrets } from "./manifests.js";
import { findPairedSecrets } from "./pairs.js";
import { findProtocolSecrets } from "./protocols.js";
import { matchEach, type Suspect } from "./span.js";
import { findStatedSecrets } from "./stated.js";
import { findKnownTokens, findPrivateKeys } from "./tokens.js";

// A paste may spell out the escape character, or lose it.
const COLOUR_CODE = /(?:\p{Cc}(?<!\s)|\\{1,2}(?:u001[bB]|x1[bB]|033|e)|\^\[)\[[\d;]{0,20}[mK]|\[\d[\d;]{0,20}m/u;
// A summary has its lines joined, which leaves the backslash between two spaces.
const CONTINUED_LINE = /(?<= )(?:[\\^`]\r?\n|\\\\\\n|[\\^] )[ \t]*/;
const LAYOUT = new RegExp(`${COLOUR_CODE.source}|${CONTINUED_LINE.source}`, "gu");
/** Every match of `LAYOUT` has one of these, which are far quicker to rule out. */
const MAY_HAVE_LAYOUT = /\[[\d;]{0,21}[mK]|[\\^`](?<= .)[\s\\]/;

/** Everything that may be a secret. The most specific finders come first, as they name an overlap. */
export function findSuspects(text: string): Suspect[] {
  return [...findPrivateKeys(text), ...findKnownTokens(text), ...findIgnoringLayout(text, findByContext)];
}

function findByContext(text: string): Suspect[] {
  return [
    ...findProtocolSecrets(text),
    ...findAssignedSecrets(text),
    ...findPairedSecrets(text),
    ...findStatedSecrets(text),
    ...findManifestSecrets(text),
    ...findLogins(text),
  ];
}

/** Searches the text as a person reads it, without colour codes and with a command on one line. */
function findIgnoringLayout(text: string, find: (text: string) => Suspect[]): Suspect[] {
  const plain = MAY_HAVE_LAYOUT.test(text) ? text.replace(LAYOUT, "") : text;
  const found = find(plain);
  if (found.length === 0 || plain.length === text.length) return found;
  const origins = new Uint32Array(plain.length);
  let from = 0;
  let to = 0;
  for (const { 0: dropped, index } of matchEach(LAYOUT, text)) {
    while (from < index) origins[to++] = from++;
    from += dropped.length;
  }
  while (from < text.length) origins[to++] = from++;
  return found.map((span) => ({ ...span, start: origins[span.start] ?? 0, end: (origins[span.end - 1] ?? 0) + 1 }));
}
