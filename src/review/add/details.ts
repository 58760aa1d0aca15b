import { DURABLE_LAYERS } from "../../store/layout.js";
import type { Draft } from "../../store/memory/draft.js";
import {
  type Details,
  findEntity,
  namesOf,
  type Relation,
  splitName,
  suggestNames,
  tidyDetails,
} from "../../store/memory/entity.js";
import { type Memory, readGuard, type SyntaxRule, statusAmong } from "../../store/memory/memory.js";
import { readMemories, withInherited } from "../../store/memory/read.js";
import { findExtended } from "../../store/origins.js";
import { type Root, toProjectPath } from "../../store/root.js";
import { readYaml } from "../../store/yaml/read.js";
import { dayOption } from "../../text/dates.js";
import { MemrepoError } from "../../text/errors.js";
import { oneLine } from "../../text/lines.js";
import { asList, type List } from "../../text/list.js";

export interface DetailOptions {
  /** An entity's kind, such as `service`, `person` or `region`. */
  category?: string;
  /** An entity's other names. */
  alias?: List;
  /** Each as `key=value`. */
  attribute?: List;
  /** Each as `type=<id or name>`, then `,since=<date>` and `,until=<date>` if they are known. */
  relation?: List;
}

const NAME_END = /: |：| [-–—(]|（| (?:is|are) |是|(?:とは|は)|[은는] /;
const MOST_NAME_WORDS = 4;

/** The name with which an entity's description starts: "ledger: keeps the books", "The ledger service keeps…". */
export function leadingName(summary: string): string | undefined {
  const words = summary.split(" ").slice(0, MOST_NAME_WORDS);
  const withKind = words.map((_, at) => words.slice(0, at + 1).join(" ")).find((start) => splitName(start).kind);
  const start = (summary.split(NAME_END, 1)[0] ?? "").replace(/[.。]$/, "").trim();
  const isShort = start.split(" ").length <= MOST_NAME_WORDS && start.length <= 40;
  const identifier = /^\S*\w[-_/]\w\S*(?= [a-z])/.exec(start)?.[0];
  const name = withKind && withKind.length <= start.length ? withKind : (identifier ?? (isShort ? start : ""));
  return name.replace(/^(?:the|our) /i, "").replaceAll("`", "") || undefined;
}

export function toDetails(root: Root, options: DetailOptions): Details {
  const relations = asList(options.relation).map(readRelationFlag);
  const known =
    relations.length > 0 ? withInherited(readMemories(root, DURABLE_LAYERS), findExtended(root).origins).memories : [];
  return tidyDetails({
    category: oneLine(options.category ?? ""),
    aliases: asList(options.alias).map(oneLine),
    attributes: readAttributes(asList(options.attribute)),
    relations: relations.map((relation) => ({ ...relation, to: findTarget(known, relation.to) })),
  });
}

function readAttributes(flags: readonly string[]): Record<string, string> {
  const pairs = flags.map((flag) => splitPair("--attribute", flag, "key=value, such as port=8080"));
  const twice = pairs.find(([key], at) => pairs.findIndex(([other]) => other === key) !== at);
  if (twice) throw invalid(`--attribute gives "${twice[0]}" twice. Put both values in one.`);
  return Object.fromEntries(pairs);
}

function readRelationFlag(flag: string): Relation {
  const [link = "", ...bounds] = flag.split(/[,\s]\s*(?=(?:since|until)=)/);
  const [type, to] = splitPair("--relation", link, "type=<id or name>, such as located_in=eu-west-1,since=2026-03-01");
  const [since, until] = ["since", "until"].map((name) => {
    const typed = bounds.find((bound) => bound.startsWith(name))?.slice(name.length + 1);
    return typed === undefined ? undefined : dayOption(`--relation ${name}`, typed);
  });
  if (since && until && since > until) throw invalid(`--relation "${flag}" ends before it begins. Swap the dates.`);
  return { type: type.toLowerCase().replace(/[ -]/g, "_"), to, since, until };
}

function splitPair(name: string, flag: string, form: string): [string, string] {
  const [, key, value] = /^([^=]+?) ?= ?(.+)$/.exec(oneLine(flag)) ?? [];
  if (key === undefined || value === undefined) throw invalid(`${name} "${flag}" is not ${form}.`);
  return [key, value];
}

function findTarget(known: readonly Memory[], typed: string): string {
  const target = known.find(({ id }) => id === typed.normalize("NFC")) ?? findEntity(known, typed, statusAmong(known));
  if (target) return target.id;
  const hint = suggestNames(typed, known.flatMap(namesOf));
  const message = `--relation: no memory has the id or name "${typed}".${hint} A new entity must be added first, with --type entity.`;
  throw new MemrepoError("unknown-id", message);
}

function invalid(message: string): MemrepoError {
  return new MemrepoError("invalid-option", message);
}

export interface TriggerOptions {
  /** The first words of the shell commands around which it is given. */
  command?: List;
  /** A pattern for the shell commands to refuse. */
  guardCommand?: string;
  /** A pattern for the added lines to refuse, within `path`. */
  guardText?: string;
  /** An ast-grep pattern for the added code to refuse, within `path`, or a whole rule in YAML or JSON. */
  guardSyntax?: string;
  /** The language of `guardSyntax`. */
  guardLanguage?: string;
  /** Globs, of which one must change when a file within `path` does. */
  guardWith?: List;
  /** Globs of the files that no agent may write. */
  guardEdit?: List;
  /** A pattern for the commands and lines that pass all the same. */
  guardUnless?: string;
  /** Examples that the guard must refuse. */
  bad?: List;
  /** Examples that the guard must pass. */
  good?: List;
}

const STARTS_AS_RULE = /^[\s{]*"?(?:language|rule|utils|constraints|pattern|kind|regex|all|any|not|has|inside)"?:/;

function toSyntax({ guardSyntax, guardLanguage }: TriggerOptions, earlier: SyntaxRule | undefined): object | undefined {
  const named = guardLanguage ? { language: guardLanguage } : {};
  if (guardSyntax === undefined) return earlier || guardLanguage ? { ...earlier, ...named } : undefined;
  if (guardSyntax === "") return undefined;
  const { fields, problem } = STARTS_AS_RULE.test(guardSyntax)
    ? readYaml(guardSyntax)
    : { fields: { pattern: guardSyntax }, problem: undefined };
  if (problem) throw invalid(`--guard-syntax starts as a rule in YAML, but does not read as one: ${problem.message}`);
  return { language: earlier?.language, ...("rule" in fields ? fields : { rule: fields }), ...named };
}

/** What the options leave out stays as it is in `earlier`. */
export function toTriggers(
  root: Root,
  options: TriggerOptions,
  earlier: Pick<Draft, "commands" | "guard"> = {},
): Pick<Draft, "commands" | "guard"> {
  const { guard = {} } = earlier;
  return {
    commands: asList(options.command ?? earlier.commands).map(oneLine),
    guard: readGuard({
      command: options.guardCommand ?? guard.command,
      text: options.guardText ?? guard.text,
      syntax: toSyntax(options, guard.syntax),
      with: asList(options.guardWith ?? guard.with).map((glob) => toProjectPath(root, glob)),
      edit: asList(options.guardEdit ?? guard.edit).map((glob) => toProjectPath(root, glob)),
      unless: options.guardUnless ?? guard.unless,
      bad: options.bad ?? guard.bad,
      good: options.good ?? guard.good,
    }),
  };
}
