import { oneOf } from "../errors.js";
import { redact } from "../safety/redact.js";
import { PROFILES } from "../store/layout.js";
import { readPolicy } from "../store/policy.js";
import type { Root } from "../store/root.js";
import { describeSettingProblem } from "../store/settings/resolve.js";
import { type CompiledPolicy, compilePolicy } from "./compile-policy.js";
import { markSecrets, runFileRules, runRootRules } from "./engine.js";
import { sortFindings } from "./findings.js";
import { isMarkdown, readTeamFiles } from "./read-files.js";
import type { ValidateOptions, ValidateResult } from "./result.js";
import { RULES } from "./rules/index.js";

export function validate(root: Root, options: ValidateOptions = {}): ValidateResult {
  const profile = oneOf("profile", options.profile ?? root.settings.profile ?? "minimal", PROFILES);
  const policy = compilePolicy(readPolicy(root, options.policy));
  const files = markSecrets(readTeamFiles(root), policy);
  const findings = sortFindings([
    ...runFileRules(files, policy),
    ...runRootRules({ root, profile, policy, files: new Map(files.map((file) => [file.path, file])) }),
  ]);
  return {
    ok: !findings.some(({ severity }) => options.strict || severity === "error"),
    files: files.filter(({ path }) => isMarkdown(path)).length,
    findings,
    warnings: [...policyWarnings(policy), ...ownSettingWarnings(root)],
  };
}

function policyWarnings({ origin, unknownKeys, rules, schemaWarnings }: CompiledPolicy): string[] {
  const ids = RULES.map(({ id }) => id);
  const unknownRules = Object.keys(rules).filter((id) => !ids.includes(id));
  return [
    ...unknownKeys.map((key) => `${origin}: the unknown key "${key}" is ignored.`),
    ...unknownRules.map((id) => `${origin}: the unknown rule "${id}" is ignored; the rules are ${ids.join(", ")}.`),
    ...schemaWarnings,
  ];
}

// These are not findings, because a root's verdict must be the same on every machine.
function ownSettingWarnings({ settingProblems }: Root): string[] {
  const own = settingProblems.filter(({ source }) => source !== "project");
  return own.map((problem) => redact(describeSettingProblem(problem), { detect: "labelled" }).text);
}
