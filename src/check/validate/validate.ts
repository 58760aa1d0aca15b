import { redact } from "../../safety/redact.js";
import { PROFILES } from "../../store/layout.js";
import type { MemoryFile } from "../../store/memory-file.js";
import { readPolicy } from "../../store/policy.js";
import type { Root } from "../../store/root.js";
import { describeSettingProblem } from "../../store/settings/resolve.js";
import { oneOf } from "../../text/errors.js";
import { type CompiledPolicy, compilePolicy } from "./compile-policy.js";
import { runFileRules, runRootRules } from "./engine.js";
import { hidePathSecrets } from "./file-secrets.js";
import { sortFindings } from "./findings.js";
import { isMarkdown, listTeamFiles } from "./list-files.js";
import { readTeamFiles } from "./read-files.js";
import type { ValidateOptions, ValidateResult } from "./result.js";
import { RULES } from "./rules/index.js";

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
