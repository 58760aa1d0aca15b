import { coversAny } from "../../../read/load/globs.js";
import type { Guard } from "../../../store/guard.js";
import { GUARD_KEYS, readGuard } from "../../../store/guard.js";
import { isYamlMap } from "../../../store/yaml/simple.js";
import { readShellLine } from "../../../text/shell-commands.js";
import { findBreach, findBrokenPattern } from "../../guards/patterns.js";
import { durableFields } from "../header.js";
import type { Example, FileRule, Problem } from "../rule.js";
import { quote } from "../rule.js";

const withGood = (good: string): Example => ({
  "memories/learnings/pnpm.md": {
    header: [`guard: { command: '^npm (i|install)\\b', bad: [npm install], good: [${good}] }`],
  },
});

export const invalidGuard: FileRule = {
  id: "invalid-guard",
  description:
    "A guard has a `command`, `text` or `edit`, its patterns compile as RE2, and it refuses each `bad` example and no `good` one. A pattern needs at least one of each.",
  severity: "error",
  passing: withGood("pnpm install"),
  failing: withGood("sudo npm i"),
  checkFile(file): Problem[] {
    const typed = durableFields(file)?.guard;
    if (!isYamlMap(typed)) return [];
    const unknown = Object.keys(typed).find((key) => !GUARD_KEYS.some((known) => known === key));
    if (unknown)
      return [{ at: ["guard", unknown], message: `A guard has no ${quote(unknown)}. Use: ${GUARD_KEYS.join(", ")}.` }];
    const guard = readGuard(typed) ?? {};
    const broken = findBrokenPattern(guard);
    if (!broken) return checkExamples(guard);
    const message = `guard.${broken.key} does not compile: ${quote(broken.cause)}. Patterns are RE2, which has no lookaround or backreference; "unless" can say what a lookahead would.`;
    return [{ at: ["guard", broken.key], message }];
  },
};

function checkExamples(guard: Guard): Problem[] {
  const { command, text, edit, bad = [], good = [] } = guard;
  if (!command && !text && !edit)
    return [{ at: ["guard"], message: "This guard refuses nothing. Give it a command, text or edit." }];
  if ((command || text) && (bad.length === 0 || good.length === 0))
    return [
      {
        at: ["guard"],
        message: "A guard with a pattern needs a bad and a good example, so that a reviewer sees what it does.",
      },
    ];
  const refuses = (example: string): boolean =>
    readShellLine(example).commands.some((simple) => findBreach(guard, "command", simple) !== undefined) ||
    example.split("\n").some((line) => findBreach(guard, "text", line) !== undefined) ||
    coversAny(edit ?? [], [example]);
  return [
    ...bad.flatMap((example, at) =>
      refuses(example)
        ? []
        : { at: ["guard", "bad", at], message: `The guard does not refuse its bad example ${quote(example)}.` },
    ),
    ...good.flatMap((example, at) =>
      refuses(example)
        ? { at: ["guard", "good", at], message: `The guard refuses its good example ${quote(example)}.` }
        : [],
    ),
  ];
}
