import { findSecretlintSecrets } from "./secrets/secretlint.js";
import { mergeSpans, type Secret } from "./secrets/span.js";
import { findSuspects } from "./secrets/suspects.js";

export type { Secret };

/** The secrets in text that is meant to be committed, in order. A finding blocks a write, so doubtful ones are left out. */
export function findSecrets(text: string): Secret[] {
  const own = mergeSpans(findSuspects(text).filter((suspect) => suspect.certain));
  return mergeSpans([...own, ...findSecretlintSecrets(text)]);
}
