import { askModel, redactForModel } from "../../model/ask.js";
import { ModelError } from "../../model/request.js";
import { readPackageFile } from "../../package-files.js";
import { extractStatements } from "../../statements/index.js";
import type { Statement } from "../../statements/statement.js";
import type { Root } from "../../store/root.js";
import type { Turn } from "../../store/turn.js";
import { count } from "../../text/lines.js";
import { type Excerpt, toChunks, toPrompt } from "./chunks.js";
import { type Finding, REPLY_SCHEMA, verifyFinding } from "./finding.js";

/** Distils with the user's model. After its first failure the rules do the rest of the run. */
export class ModelDistiller {
  readonly #root: Root;
  readonly #system = readPackageFile("templates/distill-prompt.md");
  #failure: string | undefined;
  #answered = 0;
  #unfounded = 0;

  constructor(root: Root) {
    this.#root = root;
  }

  async extract(turns: readonly Turn[]): Promise<Statement[]> {
    if (this.#failure !== undefined) return extractStatements(turns);
    const chunks = toChunks(turns, (text) => redactForModel(this.#root.settings, text));
    const statements: Statement[] = [];
    for (const chunk of chunks) {
      try {
        statements.push(...(await this.#ask(chunk)));
      } catch (error) {
        if (!(error instanceof ModelError)) throw error;
        this.#failure = error.message;
        const unread = turns.slice(turns.indexOf((chunk[0] as Excerpt).turn));
        return [...statements, ...extractStatements(unread)];
      }
    }
    return statements;
  }

  warnings(): string[] {
    const dropped = `Dropped ${count(this.#unfounded, "candidate")} of the model's that no words of yours back up.`;
    const fallback = `The model failed, so the rules distilled ${this.#answered > 0 ? "the rest" : "instead"}: ${this.#failure}`;
    return [...(this.#unfounded > 0 ? [dropped] : []), ...(this.#failure === undefined ? [] : [fallback])];
  }

  async #ask(chunk: readonly Excerpt[]): Promise<Statement[]> {
    const { settings, project, onProgress } = this.#root;
    onProgress?.(`Asking the model (request ${this.#answered + 1})…`);
    const request = { system: this.#system, prompt: toPrompt(chunk), schema: REPLY_SCHEMA, project };
    const { candidates } = await askModel<{ candidates: Finding[] }>(settings, request).finally(() => onProgress?.(""));
    const statements = candidates.flatMap((finding) => verifyFinding(finding, chunk) ?? []);
    this.#answered += 1;
    this.#unfounded += candidates.length - statements.length;
    return statements;
  }
}
