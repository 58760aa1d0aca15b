import { formatPatch, OMIT_HEADERS, structuredPatch } from "diff";
import { decodeText, detectFormat } from "../../text/encoding.js";
import { projectPath, type Root } from "../root.js";
import type { FileChange, Plan } from "./plan.js";

/** A plan's changes to tracked files, as a patch that `git apply` takes at the top of the project. */
export function diffPlan(root: Root, plan: Plan): string {
  return plan
    .filter(({ place }) => place !== "private")
    .map((change) => diffChange(change.place === "root" ? projectPath(root, change.path) : change.path, change))
    .join("");
}

function diffChange(path: string, { before, after }: FileChange): string {
  const [oldName, newName] = [quotePath(`a/${path}`), quotePath(`b/${path}`)];
  const patch = structuredPatch("", "", readable(before, path), readable(after, path), "", "", { context: 3 });
  return [
    `diff --git ${oldName} ${newName}`,
    ...(before ? [] : ["new file mode 100644"]),
    ...(after ? [] : ["deleted file mode 100644"]),
    `--- ${before ? oldName : "/dev/null"}`,
    `+++ ${after ? newName : "/dev/null"}`,
    formatPatch(patch, OMIT_HEADERS),
  ].join("\n");
}

// A UTF-8 BOM stays, since git matches it as part of the first line.
function readable(bytes: Buffer | undefined, path: string): string {
  if (bytes === undefined) return "";
  return detectFormat(bytes).encoding === "utf-8" ? bytes.toString() : decodeText(bytes, path);
}

function quotePath(path: string): string {
  return /["\\\t\n]/.test(path) ? JSON.stringify(path) : path;
}
