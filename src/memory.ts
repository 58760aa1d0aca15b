import { existsSync } from "node:fs";
import type { CaptureOptions, CaptureResult } from "./capture/capture.js";
import { explainSystemError } from "./errors.js";
import type { SearchOptions, SearchResult } from "./search/search.js";
import { journalFile } from "./store/journal.js";
import { assertUsableSettings, type Root, readRoot } from "./store/root.js";
import type { ValidateOptions, ValidateResult } from "./validate/result.js";

/**
 * A memory root. Each command is a method: it returns what `--json` prints, refusals included, and throws
 * `MemrepoError` for a wrong call or unusable input. Every call sees the files as they are at that moment.
 */
export class Memrepo {
  /** The absolute path of the root. */
  readonly root: string;

  constructor(root: string) {
    this.root = root;
  }

  // Each method imports its step on first use, so that a command loads only the code it needs.

  /** Ranks memories by the words of a query: by default, the active ones of the four tracked layers. */
  async search(query: string, options?: SearchOptions): Promise<SearchResult> {
    const { search } = await import("./search/search.js");
    return this.#run((root) => search(root, query, options));
  }

  /** Stores a transcript's new turns, redacted, as private evidence. `source` is a file, or `-` for standard input. */
  capture(source: string, options?: CaptureOptions): Promise<CaptureResult> {
    return this.#run(async (root) => (await import("./capture/capture.js")).capture(root, source, options));
  }

  /** Checks the root's files against the schema and the policy. Findings are a result, not an error. */
  async validate(options: ValidateOptions = {}): Promise<ValidateResult> {
    return this.#runDespiteSettings(async (root) => (await import("./validate/validate.js")).validate(root, options));
  }

  /** Runs a step on the root as it is now. */
  async #run<Result>(step: (root: Root) => Promise<Result>): Promise<Result> {
    return this.#runDespiteSettings((root) => {
      assertUsableSettings(root);
      return step(root);
    });
  }

  /** For the commands that report or mend faulty settings. */
  async #runDespiteSettings<Result>(step: (root: Root) => Promise<Result>): Promise<Result> {
    try {
      const root = await readRoot(this.root);
      if (existsSync(journalFile(root))) await (await import("./store/apply.js")).finishInterruptedWrite(root);
      return await step(root);
    } catch (error) {
      throw explainSystemError(error);
    }
  }
}
