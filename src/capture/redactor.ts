import { MemrepoError } from "../errors.js";
import { type RedactOptions, redact } from "../safety/redact.js";
import type { Settings } from "../store/settings/definitions.js";
import { shortHash } from "../text/hash.js";

/** Redacts as the user's settings say. */
export class Redactor {
  #forText: RedactOptions;
  #forNames: RedactOptions;

  constructor(settings: Settings) {
    const forbidden = settings["redaction.patterns"].map(compilePattern);
    const enabled = settings["redaction.enabled"];
    this.#forText = { forbidden, detect: enabled ? "all" : "none" };
    this.#forNames = { forbidden, detect: enabled ? "labelled" : "none" };
  }

  text(text: string): ReturnType<typeof redact> {
    return redact(text, this.#forText);
  }

  /** For ids and session names: two that differ only in their secrets stay different. */
  name(name: string): string {
    const { text, count } = redact(name, this.#forNames);
    return count > 0 ? `${text}-${shortHash(name, 6)}` : text;
  }
}

// The message gives the pattern's place and not its text, which is itself sensitive.
function compilePattern(pattern: string, index: number): RegExp {
  for (const flags of ["imu", "im"]) {
    try {
      return new RegExp(pattern, flags);
    } catch {
      // Unicode mode allows \p{…} but refuses needless escapes such as \-.
    }
  }
  throw new MemrepoError(
    "invalid-config",
    `Entry ${index + 1} of redaction.patterns is not a regular expression. Mend or remove it; nothing was captured.`,
  );
}
