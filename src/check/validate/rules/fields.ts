import { coversAny } from "../../../read/load/triggers.js";
import { AGENTS } from "../../../store/layout.js";
import { findOutdatedSentence } from "../../../store/memory/imported.js";
import { GUARD_KEYS, type Guard, listOf, readGuard, textOf } from "../../../store/memory/memory.js";
import { isYamlMap, type YamlValue } from "../../../store/yaml/simple.js";
import { readShellLine } from "../../../text/shell-commands.js";
import { findBreach, findBrokenPattern, isExcepted } from "../../guards/patterns.js";
import { type Answer, runSearches } from "../../guards/syntax.js";
import { durableFields, isDurableMemory } from "../memories.js";
import { canBeWaived, type Example, type FileRule, memoryWith, type Problem, quote } from "../rule.js";

/** A misspelt required field is reported as missing. */
const OPTIONAL =
  "ring tags paths commands guard cites relations confidence importance created expires category aliases attributes waive".split(
    " ",
  );
/** In a shorter name, one other letter makes another word. */
const SHORTEST_WITH_TYPO = 6;
const OTHER_WORDS = new Map([
  ["expiry", "expires"],
  ["expiration", "expires"],
  ["alias", "aliases"],
]);

const misspeltField: FileRule = {
  id: "misspelt-field",
  description: "No unknown field is nearly the name of an optional one that the header lacks. It would have no effect.",
  severity: "warning",
  passing: memoryWith("tags: [http]", "ticket: 212"),
  failing: memoryWith("tag: [http]"),
  checkFile(file): Problem[] {
    const fields = durableFields(file) ?? {};
    return Object.keys(fields).flatMap((typed) => {
      const meant = namesLike(typed).find((name) => !(name in fields));
      if (meant === undefined) return [];
      return { at: [typed], message: `The field ${quote(typed)} has no effect. Did you mean ${quote(meant)}?` };
    });
  },
};

/** Thousands of files use the same few names. */
const knownNames = new Map<string, string[]>();

function namesLike(typed: string): string[] {
  const names = knownNames.get(typed) ?? OPTIONAL.filter((name) => isSpellingOf(name, typed.toLowerCase()));
  knownNames.set(typed, names);
  return names;
}

function isSpellingOf(name: string, typed: string): boolean {
  if ([name, `${name}s`].includes(typed) || name === `${typed}s` || OTHER_WORDS.get(typed) === name) return true;
  if (name.length < SHORTEST_WITH_TYPO || Math.abs(name.length - typed.length) > 1) return false;
  // One letter is added, dropped or changed, or two are swapped.
  const at = [...name].findIndex((letter, place) => letter !== typed[place]);
  if (at < 0) return true;
  const [right, wrong] = [name.slice(at), typed.slice(at)];
  const isSwap = wrong === `${right[1]}${right[0]}${right.slice(2)}`;
  return isSwap || right === wrong.slice(1) || right.slice(1) === wrong || right.slice(1) === wrong.slice(1);
}

const UNQUOTED_LINE = /^(title|summary):[ \t]+([^\s"'>|#].*)$/gm;
const SENTENCE_END = /[.!?。！？]$/;

const cutValue: FileRule = {
  id: "cut-value",
  description: "No title or summary loses its end to a `#`, which after a space starts a comment in YAML.",
  severity: "warning",
  passing: memoryWith('summary: "The fix in #12 made retries safe."', "title: Retries # to be renamed"),
  failing: memoryWith("summary: The fix in #12 made retries safe."),
  checkFile(file): Problem[] {
    const { text, frontmatter } = file;
    if (frontmatter.kind !== "closed" || !durableFields(file)) return [];
    const header = text.slice(frontmatter.headerStart, frontmatter.headerEnd);
    if (!header.includes(" #")) return [];
    return [...header.matchAll(UNQUOTED_LINE)].flatMap(([, name = "", value = ""]) => {
      if (!isCut(name, value)) return [];
      return { at: [name], message: `The ${name} ends at "#", which starts a comment. Put it in double quotes.` };
    });
  },
};

// A comment that is meant has a space after its "#", and follows a title or a whole sentence.
function isCut(name: string, value: string): boolean {
  const mark = value.indexOf(" #");
  if (mark === -1) return false;
  return /\S/.test(value[mark + 2] ?? "") || (name === "summary" && !SENTENCE_END.test(value.slice(0, mark).trimEnd()));
}

const IMPORTED = ["summary_from: body", "summary: Retry a failed upload ten times."];
const withBody = (body: string): Example => ({ "memories/learnings/retries.md": { header: IMPORTED, body } });

const outdatedCopy: FileRule = {
  id: "outdated-copy",
  description:
    "Where import took the summary from the body (`summary_from: body`), the two agree. When they do not, agents get the summary's wording in both places.",
  severity: "warning",
  passing: withBody("Retry a failed upload ten times."),
  failing: withBody("Retry a failed upload three times."),
  checkFile({ memory, text, frontmatter }): Problem[] {
    const line =
      memory && findOutdatedSentence(memory.fields, memory.summary, text.slice(frontmatter.bodyStart).trimStart())?.old;
    if (!line) return [];
    const message = `The body says ${quote(line)}, and agents get the summary's wording in its place. Make the two agree.`;
    return [{ at: text.indexOf(line, frontmatter.bodyStart), message }];
  },
};

const PLANS = "memories/platform/plans.md";
const KNOWN: readonly string[] = ["all", ...AGENTS];

const unknownAgent: FileRule = {
  id: "unknown-agent",
  description: "`applies_to` of an active memory names `all` or an agent that memrepo knows, so that it can load.",
  severity: "warning",
  passing: { [PLANS]: { header: ["layer: platform", "applies_to: claude-code"] } },
  failing: { [PLANS]: { header: ["layer: platform", "applies_to: claude"] } },
  checkFile(file): Problem[] {
    if (file.memory?.status !== "active" || !isDurableMemory(file)) return [];
    return file.memory.appliesTo
      .filter((agent) => !KNOWN.includes(agent))
      .map((agent) => ({
        at: ["applies_to"],
        message: `No known agent is named ${quote(agent)}, so none loads this by that name. Use one of: ${KNOWN.join(", ")}.`,
      }));
  },
};

const invalidWaiver: FileRule = {
  id: "invalid-waiver",
  description: "Each entry of `waive` names a rule that can be waived, and gives a reason.",
  severity: "error",
  passing: {
    "memories/learnings/tax.md": {
      header: ["last_reviewed: 2020-01-15", "waive: { review-overdue: The law has not changed }"],
    },
  },
  failing: { "memories/learnings/tax.md": { header: ['waive: { review-overdue: "" }'] } },
  checkFile(file, { ruleIds }): Problem[] {
    const waive = file.fields?.waive;
    if (waive === undefined || waive === "") return [];
    if (!isYamlMap(waive)) {
      // In a durable memory the schema reports this.
      return isDurableMemory(file) ? [] : [{ at: ["waive"], message: "Write waive as a map: { rule-id: reason }." }];
    }
    return Object.entries(waive).flatMap(([rule, reason]) => {
      const message = findFault(rule, reason, ruleIds);
      return message ? { at: ["waive", rule], message } : [];
    });
  },
};

function findFault(rule: string, reason: YamlValue, ruleIds: readonly string[]): string | undefined {
  if (!ruleIds.includes(rule)) return `There is no rule ${quote(rule)}. Use the id that the finding shows.`;
  if (!canBeWaived(rule)) return `The rule ${rule} cannot be waived. Remove the waiver and mend the finding.`;
  return textOf(reason) === "" ? `The waiver of ${rule} has no reason, so it does not count. Say why.` : undefined;
}

const withGood = (good: string): Example => ({
  "memories/learnings/pnpm.md": {
    header: [`guard: { command: '^npm (i|install)\\b', bad: [npm install], good: [${good}] }`],
  },
});

const invalidGuard: FileRule = {
  id: "invalid-guard",
  description:
    "A guard has a `command`, `text`, `syntax`, `with` or `edit`, its patterns compile as RE2, ast-grep runs its rule, and it refuses each `bad` example and no `good` one. A pattern needs at least one of each.",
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
    if (!broken) return checkExamples(guard, listOf(durableFields(file)?.paths));
    const message = `guard.${broken.key} does not compile: ${quote(broken.cause)}. Patterns are RE2, which has no lookaround or backreference; "unless" can say what a lookahead would.`;
    return [{ at: ["guard", broken.key], message }];
  },
};

function checkExamples(guard: Guard, paths: string[]): Problem[] {
  const { command, text, syntax, with: others, edit, bad = [], good = [] } = guard;
  if (!command && !text && !syntax && !others && !edit)
    return [{ at: ["guard"], message: "This guard refuses nothing. Give it a command, text, syntax, with or edit." }];
  if ((command || text || syntax) && (bad.length === 0 || good.length === 0)) {
    const message = "A guard with a pattern needs a bad and a good example, so that a reviewer sees what it does.";
    return [{ at: ["guard"], message }];
  }
  const examples = [...bad, ...good];
  const answers = syntax ? runSearches(examples.map((example) => ({ syntax, text: example }))) : [];
  const cause = answers.find((answer) => typeof answer === "string");
  if (cause) return [{ at: ["guard", "syntax"], message: `guard.syntax cannot be run: ${cause}.` }];
  const matches = (example: string, answer: Answer = []): boolean =>
    typeof answer !== "string" && answer.some(({ line }) => !isExcepted(guard, example.split("\n")[line - 1] ?? ""));
  // An example of `with` lists the files of one change.
  const lacksOther = (files: string[]): boolean =>
    others !== undefined &&
    (paths.length === 0 ? !text && !syntax && !command : coversAny(paths, files)) &&
    !coversAny(others, files);
  const refuses = (example: string): boolean =>
    matches(example, answers[examples.indexOf(example)]) ||
    lacksOther(example.split(/[\s,]+/)) ||
    readShellLine(example).commands.some((simple) => findBreach(guard, "command", simple) !== undefined) ||
    example.split("\n").some((line) => findBreach(guard, "text", line) !== undefined) ||
    coversAny(edit ?? [], [example]);
  const wrong = (key: "bad" | "good", examples: string[], fault: string): Problem[] =>
    examples.flatMap((example, at) => {
      const message = `The guard ${fault} its ${key} example ${quote(example)}.`;
      return refuses(example) === (key === "bad") ? [] : { at: ["guard", key, at], message };
    });
  return [...wrong("bad", bad, "does not refuse"), ...wrong("good", good, "refuses")];
}

export const FIELD_RULES = [misspeltField, cutValue, outdatedCopy, unknownAgent, invalidWaiver, invalidGuard];
