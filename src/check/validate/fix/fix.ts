import { applyPlan } from "../../../store/apply.js";
import { withLockUnless } from "../../../store/lock.js";
import { diffPlan } from "../../../store/plan-diff.js";
import { readPolicy } from "../../../store/policy.js";
import { assertUsableSettings, type Root } from "../../../store/root.js";
import { byCodeUnit } from "../../../text/lines.js";
import { compilePolicy } from "../compile-policy.js";
import { listTeamFiles } from "../list-files.js";
import { readTeamFiles } from "../read-files.js";
import type { ValidateOptions, ValidateResult } from "../result.js";
import { validate } from "../validate.js";
import { completeHeader } from "./complete-header.js";
import { Repair } from "./repair.js";
import { mendSupersededStatus, mendSupersedesPaths } from "./supersedes.js";
import { mendValues } from "./values.js";

// Each builds on those before it: a path becomes an id only once its file has one, and so on.
const MENDERS = [mendValues, completeHeader, mendSupersedesPaths, mendSupersededStatus];

/** Mends what is mechanical in one plan, and reports what remains. */
export async function fix(root: Root, options: ValidateOptions): Promise<ValidateResult> {
  // The profile and the owner come from the settings, and defaults would be a guess.
  assertUsableSettings(root);
  return withLockUnless(options.dryRun, root, async () => {
    const files = readTeamFiles(root, listTeamFiles(root));
    const before = await validate(root, options, files);
    const repair = new Repair(root, compilePolicy(readPolicy(root, options.policy)), files);
    for (const { rule, path } of before.findings) if (rule === "missing-folder") repair.addFolder(path);
    for (const mender of MENDERS) repair.run(mender, before.findings);

    const plan = repair.plan();
    if (!options.dryRun) await applyPlan(root, plan);
    const after = plan.length > 0 ? await validateRepaired(root, options, repair) : before;
    return {
      ...after,
      warnings: [...after.warnings, ...repair.skipped.values()],
      fixed: repair.fixed.toSorted((a, b) => byCodeUnit(a.path, b.path)),
      written: !options.dryRun && plan.length > 0,
      diff: diffPlan(root, plan),
    };
  });
}

async function validateRepaired(root: Root, options: ValidateOptions, repair: Repair): Promise<ValidateResult> {
  const result = await validate(root, options, repair.files());
  if (!options.dryRun) return result;
  // Rules that look at the disk cannot see the folders that a dry run only plans.
  const planned = new Set(repair.fixed.map(({ path }) => path));
  const findings = result.findings.filter(
    ({ rule, path, message }) =>
      !(rule === "missing-folder" && planned.has(path)) && !(rule === "index-target" && namesPlanned(message, planned)),
  );
  return { ...result, findings, ok: !findings.some(({ severity }) => options.strict || severity === "error") };
}

function namesPlanned(message: string, planned: ReadonlySet<string>): boolean {
  const folder = /^"([^"/]+)(?:\/|\/README\.md)?"/.exec(message)?.[1];
  return planned.has(`memories/${folder}`);
}
