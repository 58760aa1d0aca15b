import { findAssignedSecrets } from "./assignments.js";
import { findProtocolSecrets } from "./protocols.js";
import type { Suspect } from "./span.js";
import { findStatedSecrets } from "./stated.js";
import { findKnownTokens, findPrivateKeys } from "./tokens.js";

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
