import { findMatches, findSecrets, redact, type Secret } from "../../safety/redact.js";
import { mergeSpans } from "../../safety/secrets/span.js";
import { PROFILES } from "../../store/layout.js";
import { type MemoryFile, parseMemoryFile } from "../../store/memory/file.js";
import type { Root } from "../../store/root.js";
import { policyError, readPolicy } from "../../store/settings/policy.js";
import { describeSettingProblem } from "../../store/settings/resolve.js";
import { oneOf } from "../../text/errors.js";
import { groupBy } from "../../text/list.js";
import { flatMapWithProgress } from "../../text/progress.js";
import { type CompiledPolicy, compilePolicy, mapInTime } from "./compile-policy.js";
import { type FileSecrets, findFileSecrets, hidePathSecrets, sortFindings, toFindings } from "./findings.js";
import type { Finding, Severity, ValidateOptions, ValidateResult } from "./result.js";
import { type CheckedFile, type CheckedRoot, isWaived, type Problem, type Rule } from "./rule.js";
import { RULES } from "./rules/index.js";
import { isMarkdown, listTeamFiles, readTeamFiles, toPlainFile } from "./team-files.js";

/** `planned` stands in for the files on disk. */
export function validate(root: Root, options: ValidateOptions = {}, planned?: MemoryFile[]): ValidateResult {
  const profile = oneOf("profile", options.profile ?? root.settings.profile ?? "minimal", PROFILES);
  const policy = compilePolicy(readPolicy(root, options.policy));
  const listing = listTeamFiles(root);
  const { files, findings: inFiles } = runFileRules(planned ?? readTeamFiles(root, listing), policy);
  const findings = sortFindings([
    ...inFiles,
    ...runRootRules({ root, profile, policy, listing, files: new Map(files.map((file) => [file.path, file])) }),
  ]);
  return {
    ok: !findings.some(({ severity }) => options.strict || severity === "error"),
    files: files.filter(({ path }) => isMarkdown(path)).length,
    findings: hidePathSecrets(findings, files),
    warnings: [...listing.warnings, ...policyWarnings(policy), ...ownSettingWarnings(root)],
  };
}

function policyWarnings({ origin, unknownKeys, rules, ruleIds: ids, schemaWarnings }: CompiledPolicy): string[] {
  const raised = RULES.filter(({ id, isAdvice }) => isAdvice && rules[id] === "error");
  const unknownRules = Object.keys(rules).filter((id) => !ids.includes(id));
  return [
    ...unknownKeys.map((key) => `${origin}: the unknown key "${key}" is ignored.`),
    ...unknownRules.map((id) => `${origin}: the unknown rule "${id}" is ignored; the rules are ${ids.join(", ")}.`),
    ...raised.map(({ id }) => `${origin}: "${id}" stays a warning, so that time alone never fails a build.`),
    ...schemaWarnings,
  ];
}

// These are not findings, because a root's verdict must be the same on every machine.
function ownSettingWarnings({ settingProblems }: Root): string[] {
  const own = settingProblems.filter(({ source }) => source !== "project");
  return own.map((problem) => redact(describeSettingProblem(problem), { detect: "labelled" }).text);
}

/** The single-file rules, under the root's policy, on a file that is about to be written. `path` is relative to the root. */
export function checkFile(root: Root, path: string, bytes: Buffer): Finding[] {
  const policy = compilePolicy(readPolicy(root));
  const file = isMarkdown(path) ? parseMemoryFile(path, bytes) : toPlainFile(path, bytes);
  return sortFindings(runFileRules([file], policy).findings);
}

/** Runs the single-file rules, and gives the files back with their secrets marked. */
export function runFileRules(
  unchecked: readonly MemoryFile[],
  policy: CompiledPolicy,
): { files: CheckedFile[]; findings: Finding[] } {
  const rules = enabledRules(policy).flatMap(({ rule, severity }) => ("checkFile" in rule ? { rule, severity } : []));
  const findings: Finding[] = [];
  const report = ({ id }: Rule, severity: Severity, file: CheckedFile, found: Problem[]): void => {
    if (found.length > 0 && !isWaived(file, id))
      findings.push(...toFindings({ rule: id, severity, path: file.path }, file, found));
  };
  const teamSecrets = findTeamSecrets(unchecked, policy);
  // File by file, so that all finders share one search for their cues.
  const files = unchecked.map((each, index) => {
    const file = markSecrets(each, teamSecrets[index]);
    for (const { rule, severity } of rules)
      if (!rule.isTimed) report(rule, severity, file, rule.checkFile(file, policy));
    return file;
  });
  for (const { rule, severity } of rules.filter(({ rule }) => rule.isTimed)) {
    const problems = mapInTime(files, (file) => rule.checkFile(file, policy), tooSlow(policy, "schema"));
    for (const [index, found] of problems.entries()) report(rule, severity, files[index] as CheckedFile, found);
  }
  return { files, findings };
}

export function holdsSecret(file: MemoryFile, policy: CompiledPolicy): boolean {
  return markSecrets(file, findTeamSecrets([file], policy)[0]).secrets.length > 0;
}

function markSecrets(file: MemoryFile, team: FileSecrets | undefined): CheckedFile {
  const builtIn = findFileSecrets(file, findSecrets);
  const secrets = mergeSpans([...builtIn.secrets, ...(team?.secrets ?? [])]);
  const pathSecrets = mergeSpans([...builtIn.pathSecrets, ...(team?.pathSecrets ?? [])]);
  // Field by field, so that every file has one shape and the rules stay fast.
  const { path, text, frontmatter, fields, memory, problem } = file;
  return { path, text, frontmatter, fields, memory, problem, secrets, pathSecrets };
}

function findTeamSecrets(files: readonly MemoryFile[], policy: CompiledPolicy): FileSecrets[] {
  const match = (file: MemoryFile): FileSecrets =>
    findFileSecrets(file, (text) => matchPatterns(text, policy.secretPatterns));
  return policy.secretPatterns.length > 0 ? mapInTime(files, match, tooSlow(policy, "secret_patterns")) : [];
}

function matchPatterns(text: string, patterns: readonly RegExp[]): Secret[] {
  return patterns.flatMap((pattern, index) => findMatches(text, pattern, `policy pattern ${index + 1}`));
}

function runRootRules(checked: CheckedRoot): Finding[] {
  return flatMapWithProgress(checked.root, "Checking rules", enabledRules(checked.policy), ({ rule, severity }) => {
    if (!("checkRoot" in rule)) return [];
    const found = rule.checkRoot(checked).filter(({ path }) => !isWaived(checked.files.get(path), rule.id));
    return [...groupBy(found, ({ path }) => path)].flatMap(([path, problems]) =>
      toFindings({ rule: rule.id, severity, path }, checked.files.get(path), problems),
    );
  });
}

function enabledRules({ rules }: CompiledPolicy): Array<{ rule: Rule; severity: Severity }> {
  return RULES.flatMap((rule) => {
    const severity = rules[rule.id] ?? rule.severity;
    return severity === "off" ? [] : { rule, severity: rule.isAdvice ? "warning" : severity };
  });
}

function tooSlow({ origin }: CompiledPolicy, key: string): (file: MemoryFile) => Error {
  return ({ path }: MemoryFile): Error =>
    policyError(
      origin,
      `${key} did not finish on ${path}. Look for a nested repeat such as (a+)+, or a circular reference.`,
    );
}
