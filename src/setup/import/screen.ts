import type { CompiledPolicy } from "../../check/validate/compile-policy.js";
import { runFileRules } from "../../check/validate/engine.js";
import { findObjection } from "../../review/gates/checks.js";
import { forbiddenPatterns } from "../../safety/redact.js";
import type { Intent } from "../../store/draft.js";
import { parseMemoryFile } from "../../store/memory-file.js";
import type { Root } from "../../store/root.js";
import { type Entry, homeLayer } from "./entry.js";
import { type Rendered, renderNewcomer } from "./render.js";
import type { Report } from "./result.js";

/** The entries that pass the gates and would pass `validate`. The others are reported. */
export function screenEntries(root: Root, entries: readonly Entry[], policy: CompiledPolicy, report: Report): Entry[] {
  const intent: Intent = {
    origin: "command",
    forbidden: forbiddenPatterns(root.settings["redaction.patterns"]),
    // The format has chosen the layer, and a guess from the wording must not cost a section.
    isLayerChosen: true,
    // Such a command makes its memory a draft instead.
    rules: { ...policy.rules, "pipe-to-shell": "off" },
  };
  const trials = entries.map((entry, index) => {
    const links = { copies: [], supersedes: [], differsFrom: [] };
    return renderNewcomer(root, { id: `trial-${index}`, entry, layer: homeLayer(entry.piece), ...links });
  });
  const errors = findErrors(trials, policy);
  return entries.filter(({ draft, source }, index) => {
    const reason = findObjection(draft, intent) ?? errors.get(trials[index]?.path ?? "");
    if (reason) report.skipped.push({ source, reason });
    return reason === undefined;
  });
}

/** By path, one error of the single-file rules. */
export function findErrors(files: readonly Rendered[], policy: CompiledPolicy): Map<string, string> {
  const parsed = files.map(({ path, bytes }) => parseMemoryFile(path, bytes));
  const errors = runFileRules(parsed, policy).findings.filter(({ severity }) => severity === "error");
  return new Map(errors.map(({ path, message, rule }) => [path, `${message} (${rule})`]));
}
