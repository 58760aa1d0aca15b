import { mergeSpans } from "../safety/secrets/span.js";
import { findSecrets, type Secret } from "../safety/secrets.js";
import type { MemoryFile } from "../store/memory-file.js";
import { policyError } from "../store/policy.js";
import type { CompiledPolicy } from "./compile-policy.js";
import { type FileSecrets, findFileSecrets } from "./file-secrets.js";
import { toFindings } from "./findings.js";
import type { Finding, Severity } from "./result.js";
import type { CheckedFile, CheckedRoot, Problem, RootProblem, Rule } from "./rule.js";
import { RULES } from "./rules/index.js";
import { mapInTime } from "./time-limit.js";
import { isWaived } from "./waivers.js";

export function markSecrets(files: readonly MemoryFile[], policy: CompiledPolicy): CheckedFile[] {
  const match = (file: MemoryFile): FileSecrets =>
    findFileSecrets(file, (text) => matchPatterns(text, policy.secretPatterns));
  const matches = policy.secretPatterns.length > 0 ? mapInTime(files, match, tooSlow(policy, "secret_patterns")) : [];
  return files.map((file, index) => {
    const builtIn = findFileSecrets(file, findSecrets);
    const merge = (key: keyof FileSecrets): Secret[] => mergeSpans([...builtIn[key], ...(matches[index]?.[key] ?? [])]);
    // Field by field, so that every file has one shape and the rules stay fast.
    const { path, text, frontmatter, fields, memory, problem } = file;
    return {
      path,
      text,
      frontmatter,
      fields,
      memory,
      problem,
      secrets: merge("secrets"),
      pathSecrets: merge("pathSecrets"),
    };
  });
}

function matchPatterns(text: string, patterns: readonly RegExp[]): Secret[] {
  return patterns.flatMap((pattern, index) =>
    [...text.matchAll(pattern)]
      .filter(([match]) => match !== "")
      .map(({ 0: match, index: start }) => ({ kind: `policy pattern ${index + 1}`, start, end: start + match.length })),
  );
}

export function runFileRules(files: readonly CheckedFile[], policy: CompiledPolicy): Finding[] {
  const rules = enabledRules(policy).flatMap(({ rule, severity }) => {
    if (!("checkFile" in rule)) return [];
    const check = (file: CheckedFile): Problem[] => rule.checkFile(file, policy);
    return { rule, severity, timed: rule.isTimed ? mapInTime(files, check, tooSlow(policy, "schema")) : undefined };
  });
  const findings: Finding[] = [];
  // File by file, so that the rules share one search for their cues.
  files.forEach((file, index) => {
    for (const { rule, severity, timed } of rules) {
      const found = timed?.[index] ?? rule.checkFile(file, policy);
      if (found.length > 0 && !isWaived(file, rule.id))
        findings.push(...toFindings({ rule: rule.id, severity, path: file.path }, file, found));
    }
  });
  return findings;
}

export function runRootRules(checked: CheckedRoot): Finding[] {
  return enabledRules(checked.policy).flatMap(({ rule, severity }) => {
    if (!("checkRoot" in rule)) return [];
    const byPath = new Map<string, RootProblem[]>();
    for (const problem of rule.checkRoot(checked)) {
      if (isWaived(checked.files.get(problem.path), rule.id)) continue;
      if (!byPath.has(problem.path)) byPath.set(problem.path, []);
      byPath.get(problem.path)?.push(problem);
    }
    return [...byPath].flatMap(([path, problems]) =>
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
