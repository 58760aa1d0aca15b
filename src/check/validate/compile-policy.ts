import type { Options, ValidateFunction } from "ajv";
import type { Ajv2019 } from "ajv/dist/2019.js";
import { type Policy, policyError } from "../../store/settings/policy.js";
import { readDay } from "../../text/dates.js";
import { LIMITS } from "../../text/limits.js";
import { loadAjv2019, loadAjv2020 } from "../../text/on-demand.js";
import { runInTime } from "../../text/run-in-time.js";
import { REMOVED_RULES } from "./rule.js";
import { RULES } from "./rules/index.js";

export interface CompiledPolicy extends Policy {
  matchesTeamSchema: ValidateFunction | undefined;
  secretPatterns: RegExp[];
  ruleIds: string[];
  /** Parts of the team's schema that check nothing. */
  schemaWarnings: string[];
}

// Headers are read as text, so a schema's numbers and booleans are coerced. Optimising takes longer than it saves.
const OPTIONS: Options = {
  allErrors: true,
  coerceTypes: true,
  verbose: true,
  strict: false,
  code: { optimize: false },
};

// The write gate asks once for each file.
let latest: { key: string; compiled: CompiledPolicy } | undefined;

export function compilePolicy(policy: Policy): CompiledPolicy {
  const key = JSON.stringify(policy);
  if (latest?.key === key) return latest.compiled;
  const schemaWarnings: string[] = [];
  const compiled = {
    ...policy,
    matchesTeamSchema: compileTeamSchema(policy, schemaWarnings),
    secretPatterns: compileSecretPatterns(policy),
    ruleIds: [...RULES.map(({ id }) => id), ...REMOVED_RULES],
    schemaWarnings,
  };
  latest = { key, compiled };
  return compiled;
}

function compileTeamSchema({ schema, origin }: Policy, warnings: string[]): ValidateFunction | undefined {
  if (schema === undefined) return undefined;
  const { $schema, $async: _, ...keywords } = schema as Record<string, unknown>;
  const warn = (message: unknown): void => void warnings.push(`${origin}: schema: ${message}`);
  // Draft 2019-09 also reads the drafts before it. With no `loadSchema`, a remote $ref is an error and never a request.
  const ajv = new (String($schema).includes("2020-12") ? loadAjv2020().Ajv2020 : loadAjv2019().Ajv2019)({
    ...OPTIONS,
    inlineRefs: false,
    strictSchema: "log",
    logger: { log: warn, warn, error: warn },
    formats: { date: (text: string): boolean => readDay(text).day === text },
  });
  acceptUnknownFormats(ajv, keywords, warn);
  const compile = (): ValidateFunction => {
    try {
      return ajv.compile(keywords);
    } catch (error) {
      throw policyError(
        origin,
        `schema cannot be used: ${(error as Error).message}. Give a valid JSON Schema whose every $ref lies within it.`,
      );
    }
  };
  return mapInTime([schema], compile, () => policyError(origin, "schema takes too long to compile. Simplify it."))[0];
}

function acceptUnknownFormats(ajv: Ajv2019, schema: object, warn: (message: string) => void): void {
  for (const [, format = ""] of JSON.stringify(schema).matchAll(/"format":"([\w-]+)"/g)) {
    if (Object.hasOwn(ajv.formats, format)) continue;
    ajv.addFormat(format, true);
    warn(`the format ${format} is not checked; use a pattern.`);
  }
}

function compileSecretPatterns({ secret_patterns, origin }: Policy): RegExp[] {
  return secret_patterns.map((pattern, index) => {
    try {
      return compilePolicyPattern(pattern);
    } catch (error) {
      const cause = String(error).split(": ").at(-1);
      throw policyError(
        origin,
        `entry ${index + 1} of secret_patterns cannot be used (${cause}). Write a JavaScript regular expression; it may start with (?i), (?m) or (?s).`,
      );
    }
  });
}

const LEADING_FLAGS = /^(?:\(\?[aimsu]+\))+/;
// Escapes and character classes are matched whole, so that nothing within them is taken for syntax.
const ESCAPE = /\\./s;
const CLASS = /\[\^?\]?(?:\\.|[^\]\\])*\]/s;
const PYTHON_ONLY = /\(\?P<|\(\?P=\w+\)|\{,(?=\d+\})/;
const TOKEN = new RegExp([ESCAPE, CLASS, PYTHON_ONLY].map(({ source }) => source).join("|"), "gs");

const SPELLINGS: Record<string, string> = {
  "\\A": "(?<![^])",
  "\\Z": "(?![^])",
  "(?P<": "(?<",
  "{,": "{0,",
};

/** Compiles a policy's pattern. The blueprint's validator is in Python, so that dialect's spellings work too. */
export function compilePolicyPattern(pattern: string): RegExp {
  const leading = LEADING_FLAGS.exec(pattern)?.[0] ?? "";
  const flags = [..."ims"].filter((flag) => leading.includes(flag)).join("");
  return new RegExp(pattern.slice(leading.length).replace(TOKEN, translate), `g${flags}`);
}

function translate(token: string): string {
  if (token.startsWith("(?P=")) return `\\k<${token.slice("(?P=".length, -1)}>`;
  return SPELLINGS[token] ?? token.replace(/^(\[\^?)\](?=.)/s, "$1\\]");
}

/**
 * Maps items with code that a repository steers, such as its regular expressions, and throws when one item alone
 * takes too long. A timer costs a thread, so one covers as many items as fit; `work` must be safe to repeat.
 */
export function mapInTime<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Result,
  tooSlow: (item: Item) => Error,
): Result[] {
  const results: Result[] = [];
  const goOn = (): void => {
    while (results.length < items.length) results.push(work(items[results.length] as Item));
  };
  while (results.length < items.length) {
    const first = results.length;
    runInTime(goOn, LIMITS.policyMs);
    if (results.length === first) throw tooSlow(items[first] as Item);
  }
  return results;
}
