import { load } from "../../read/load/load.js";
import { AGENTS, RECALL_CHECKS_FILE } from "../../store/layout.js";
import { listOf, textOf } from "../../store/memory.js";
import type { Root } from "../../store/root.js";
import { folderTree } from "../../store/tree.js";
import { viewAsMerged } from "../../store/view.js";
import { readYaml } from "../../store/yaml/read.js";
import { isYamlMap, type YamlValue } from "../../store/yaml/simple.js";
import { decodeText, toLf } from "../../text/encoding.js";
import { MemrepoError } from "../../text/errors.js";
import { LIMITS } from "../../text/limits.js";
import { positionAt } from "../../text/lines.js";

/** "This task must load that memory." */
interface RecallCheck {
  task: string;
  path: string[];
  command: string;
  agent: string | undefined;
  loads: string[];
}

export interface RecallOutcome {
  /** The task, or the files or the command when the check has none. */
  task: string;
  ok: boolean;
  /** The ids that should have loaded and did not. */
  missing: string[];
}

const KEYS = ["task", "path", "command", "agent", "loads"];

/** Runs the committed checks on the files as they are, as if the branch were merged. */
export async function runRecallChecks(root: Root): Promise<RecallOutcome[]> {
  const outcomes: RecallOutcome[] = [];
  for (const { loads, ...request } of readChecks(root)) {
    const { items } = await load(viewAsMerged(root), request);
    const missing = loads.filter((id) => !items.some((item) => item.id === id.normalize("NFC")));
    outcomes.push({
      task: request.task || request.path.join(", ") || request.command || "any session",
      ok: missing.length === 0,
      missing,
    });
  }
  return outcomes;
}

function readChecks(root: Root): RecallCheck[] {
  const bytes = folderTree(root.dir).read(RECALL_CHECKS_FILE);
  const text = bytes ? toLf(decodeText(bytes, RECALL_CHECKS_FILE)) : "";
  if (text.length > LIMITS.yamlLength)
    throw invalid(`it is over the limit of ${LIMITS.yamlLength} characters; shorten it`);
  const { fields, problem } = readYaml(text);
  if (problem) throw invalid(`line ${positionAt(text, problem.offset).line}: ${problem.message}`);
  const { checks = "", ...others } = fields;
  if (Object.keys(others).length > 0 || !(checks === "" || Array.isArray(checks)))
    throw invalid('expected only a list under "checks:"');
  if (checks.length > LIMITS.recallChecks) throw invalid(`it has more than ${LIMITS.recallChecks} checks; keep fewer`);
  return [...checks].map(toCheck);
}

function toCheck(entry: YamlValue, index: number): RecallCheck {
  const fields = isYamlMap(entry) ? entry : {};
  const unknown = Object.keys(fields).find((key) => !KEYS.includes(key));
  if (unknown) throw invalid(`check ${index + 1} has the unknown field "${unknown}"; use ${KEYS.join(", ")}`);
  const loads = listOf(fields.loads);
  if (loads.length === 0) throw invalid(`check ${index + 1} needs "loads:" with the ids that must load`);
  const agent = textOf(fields.agent) || undefined;
  if (agent !== undefined && !AGENTS.some((known) => known === agent))
    throw invalid(`check ${index + 1} has the unknown agent "${agent}"; use ${AGENTS.join(", ")}`);
  return { task: textOf(fields.task), path: listOf(fields.path), command: textOf(fields.command), agent, loads };
}

function invalid(cause: string): MemrepoError {
  return new MemrepoError("invalid-recall-checks", `${RECALL_CHECKS_FILE}: ${cause}.`);
}
