import { parseMemoryFile } from "../../store/memory-file.js";
import { readPolicy } from "../../store/policy.js";
import type { Root } from "../../store/root.js";
import { compilePolicy } from "./compile-policy.js";
import { runFileRules } from "./engine.js";
import { sortFindings } from "./findings.js";
import { isMarkdown, toPlainFile } from "./read-files.js";
import type { Finding } from "./result.js";

/** The single-file rules, under the root's policy, on a file that is about to be written. `path` is relative to the root. */
export function checkFile(root: Root, path: string, bytes: Buffer): Finding[] {
  const policy = compilePolicy(readPolicy(root));
  const file = isMarkdown(path) ? parseMemoryFile(path, bytes) : toPlainFile(path, bytes);
  return sortFindings(runFileRules([file], policy).findings);
}
