import { listProjectFiles } from "../../store/cite/locate-paths.js";
import { describeGuard } from "../../store/guard.js";
import type { Memory } from "../../store/memory.js";
import type { Root } from "../../store/root.js";
import { count } from "../../text/lines.js";
import { toActiveGuards } from "./guards.js";
import { scanProject, toExcerpt } from "./scan.js";

const MOST_LINES = 10;

/** What a reviewer needs to know of a guard. */
export interface GuardPreview {
  id: string;
  /** What it refuses, in words. */
  does: string;
  /** How many existing lines its `text` matches. They stay as they are until someone touches them. */
  matches: number;
  /** The first of those. */
  lines: Array<{ path: string; line: number; excerpt: string }>;
}

export function previewGuards(root: Root, memories: readonly Memory[]): GuardPreview[] {
  const guards = toActiveGuards(memories, false);
  const breaches = guards.some(({ guard }) => guard.text) ? scanProject(root, guards, listProjectFiles(root)) : [];
  return guards.map((guard) => {
    const own = breaches.filter(({ by }) => by === guard);
    const scope = guard.guard.text && guard.paths.length > 0 ? ` Lines count in ${guard.paths.join(" ")}.` : "";
    const lines = own
      .slice(0, MOST_LINES)
      .map((breach) => ({ path: breach.path, line: breach.line, excerpt: toExcerpt(breach) }));
    return { id: guard.id, does: describeGuard(guard.guard) + scope, matches: own.length, lines };
  });
}

/** One item of a list. Whatever comes from the repository goes through `code`. */
export function formatPreview({ id, does, matches, lines }: GuardPreview, code: (text: string) => string): string {
  const tally = matches > 0 ? ` It matches ${count(matches, "existing line")}:` : "";
  return [
    `- ${code(id)}: ${code(does)}${tally}`,
    ...lines.map(({ path, line, excerpt }) => `  - ${code(`${path}:${line}: ${excerpt}`)}`),
  ].join("\n");
}
