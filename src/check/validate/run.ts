import type { Root } from "../../store/root.js";
import { projectPath } from "../../store/root.js";
import { oneOf } from "../../text/errors.js";
import { toAnnotations } from "./report/github.js";
import { toSarif } from "./report/sarif.js";
import { FORMATS, type ValidateOptions, type ValidateResult } from "./result.js";
import { RULES } from "./rules/index.js";
import { validate } from "./validate.js";

/** The whole command: mend if asked, check, and report. */
export async function runValidate(root: Root, options: ValidateOptions): Promise<ValidateResult> {
  const format = oneOf("format", options.format ?? "text", FORMATS);
  const check = options.fix ? (await import("./fix/fix.js")).fix : validate;
  const result = await check(root, options);
  const inProject = result.findings.map((finding) => ({ ...finding, path: projectPath(root, finding.path) }));
  if (format === "github") return { ...result, report: toAnnotations(inProject) };
  if (format === "sarif") return { ...result, report: toSarif(RULES, inProject) };
  return result;
}
