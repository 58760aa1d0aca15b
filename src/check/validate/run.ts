import type { Root } from "../../store/root.js";
import { oneOf } from "../../text/errors.js";
import { toAnnotations } from "./report/github.js";
import { toSarif } from "./report/sarif.js";
import { FORMATS, type ValidateOptions, type ValidateResult } from "./result.js";
import { validate } from "./validate.js";

/** The whole command: mend if asked, check, and report. */
export async function runValidate(root: Root, options: ValidateOptions): Promise<ValidateResult> {
  const format = oneOf("format", options.format ?? "text", FORMATS);
  const check = options.fix ? (await import("./fix/fix.js")).fix : validate;
  const result = await check(root, options);
  if (format === "github") return { ...result, report: toAnnotations(root, result.findings) };
  if (format === "sarif") return { ...result, report: toSarif(root, result.findings) };
  return result;
}
