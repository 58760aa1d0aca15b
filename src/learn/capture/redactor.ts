import { forbiddenPatterns, type RedactOptions, redact } from "../../safety/redact.js";
import type { Settings } from "../../store/settings/definitions.js";
import { shortHash } from "../../text/hash.js";

/** Redacts as the user's settings say. */
export class Redactor {
  #forText: RedactOptions;
  #forNames: RedactOptions;

  constructor(settings: Settings) {
    const forbidden = forbiddenPatterns(settings["redaction.patterns"]);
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
