import { findAssignedSecrets } from "./secrets/assignments.js";
import { findProtocolSecrets } from "./secrets/protocols.js";
import { mergeSpans, type Secret, type Suspect } from "./secrets/span.js";
import { findStatedSecrets } from "./secrets/stated.js";
import { findKnownTokens, findPrivateKeys } from "./secrets/tokens.js";

export type { Secret };

/** Everything that may be a secret. The most specific finders come first, as they name an overlap. */
export function findSuspects(text: string): Suspect[] {
  return [
    ...findPrivateKeys(text),
    ...findKnownTokens(text),
    ...findProtocolSecrets(text),
    ...findAssignedSecrets(text),
    ...findStatedSecrets(text),
  ];
}

/** The secrets in text that is meant to be committed, in order. A finding blocks a write, so doubtful ones are left out. */
export function findSecrets(text: string): Secret[] {
  return mergeSpans(findSuspects(text).filter((suspect) => suspect.certain));
}
