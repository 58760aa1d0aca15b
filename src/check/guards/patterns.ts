import { RE2JS, RE2JSException } from "re2js";
import type { Guard } from "../../store/memory/memory.js";
import { formsOf, innerFormsOf } from "../../text/shell.js";

/** A counted repeat multiplies a pattern's size, and with it the time for each character. */
const LARGEST_PROGRAM = 2000;
const LONGEST_PATTERN = 1000;
const compiled = new Map<string, RE2JS | string>();

/** RE2 takes time in proportion to the text, so no pattern from a clone can hang a hook. A string says why it does not compile. */
export function compilePattern(pattern: string): RE2JS | string {
  const known = compiled.get(pattern) ?? compile(pattern);
  compiled.set(pattern, known);
  return known;
}

function compile(pattern: string): RE2JS | string {
  if (pattern.length > LONGEST_PATTERN) return `it is over ${LONGEST_PATTERN} characters long`;
  try {
    const program = RE2JS.compile(pattern);
    return program.programSize() > LARGEST_PROGRAM ? "its counted repeats make it too large" : program;
  } catch (error) {
    if (error instanceof RE2JSException) return error.message.replace(/^error parsing regexp: /, "");
    throw error;
  }
}

/** The first pattern of a guard that does not compile. Such a guard refuses nothing. */
export function findBrokenPattern(guard: Guard): { key: string; cause: string } | undefined {
  for (const key of ["command", "text", "unless"] as const) {
    const cause = guard[key] && compilePattern(guard[key]);
    if (typeof cause === "string") return { key, cause };
  }
  return undefined;
}

/** What to tell the user of a guard whose pattern does not compile. Undefined for a sound one. */
export function describeBrokenGuard(id: string, guard: Guard): string | undefined {
  const broken = findBrokenPattern(guard);
  return broken && `The guard of ${id} does nothing, since its ${broken.key} does not compile: ${broken.cause}.`;
}

export function isExcepted({ unless }: Guard, line: string): boolean {
  return unless !== undefined && findBreach({ text: unless }, "text", line) !== undefined;
}

/** The offset at which a command or a line breaks a guard. */
export function findBreach(guard: Guard, key: "command" | "text", subject: string): number | undefined {
  if (findBrokenPattern(guard)) return undefined;
  const find = (pattern: string | undefined, text: string): number | undefined => {
    const matcher = pattern === undefined ? undefined : (compilePattern(pattern) as RE2JS).matcher(text);
    return matcher?.find() ? matcher.start() : undefined;
  };
  const findIn = (forms: readonly string[]): number | undefined => {
    const offset = forms.map((form) => find(guard[key], form)).find((found) => found !== undefined);
    return offset === undefined || forms.some((form) => find(guard.unless, form) !== undefined) ? undefined : offset;
  };
  if (key === "text") return findIn([subject]);
  const inAnyForm = (command: string): number | undefined => findIn([...formsOf(command), ...innerFormsOf(command)]);
  const offset = inAnyForm(subject);
  // A guard on `pytest` whose good example is `uv run pytest` is about how the program is started.
  const isLiteral = (good: string): boolean =>
    good.split(/[;&|]/).some((part) => inAnyForm(part.trim().replace(/^(?:\w+=\S* )+/, "")) !== undefined);
  return offset !== undefined && guard.good?.some(isLiteral) ? findIn(formsOf(subject)) : offset;
}
