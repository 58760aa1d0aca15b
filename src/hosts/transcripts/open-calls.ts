import { LIMITS } from "../../text/limits.js";
import { readLabel } from "./content.js";

/** Tool calls that await their result, which names its call only by id. */
export class OpenCalls {
  #tools = new Map<string | undefined, string | undefined>();

  open(call: unknown, tool: unknown): void {
    if (this.#tools.size >= LIMITS.openCalls) this.#tools.clear();
    this.#tools.set(readLabel(call), readLabel(tool));
  }

  /** The name of the tool that was called. */
  close(call: unknown): string | undefined {
    const tool = this.#tools.get(readLabel(call));
    this.#tools.delete(readLabel(call));
    return tool;
  }
}
