import { resolve } from "node:path";
import { holdsAll } from "../../check/guards/lines.js";
import { filesOfLine, inProject } from "../../read/load/files-in-hand.js";
import { findTrigger, isForAgent, type Moment, type Triggers } from "../../read/load/triggers.js";
import { noteUsage } from "../../store/hook-log.js";
import { assertUsableSettings, type Root } from "../../store/root.js";
import { isSwitchedOn } from "../../store/settings/switches.js";
import { CONTEXT_BEGIN, CONTEXT_END, defuse } from "../../text/context-frame.js";
import { asList } from "../../text/list.js";
import { DeliveryLog, hasAt } from "./delivery-log.js";
import { describeBreach, findBreaches } from "./enforce.js";
import { type HookResult, NOTHING, type SessionEvent } from "./event.js";
import { openTriggerTable } from "./trigger-table.js";

const MOST_REASONS = 3;

/** Runs on every tool call, so it reads the cached table alone until that shows something to say. */
export async function onToolCall(root: Root, sent: SessionEvent): Promise<HookResult> {
  const event = { ...sent, cwd: resolve(sent.cwd ?? root.project, sent.tool?.folder ?? "") };
  // A tool that touches no file and runs no command can still carry what is owed.
  const { rows = [], onBase = [], guards = [] } = sent.tool ? await openTriggerTable(root) : {};
  const breaches = root.settings["guards.enabled"] ? await findBreaches(root, event, [...onBase, ...guards]) : [];
  const refusing = breaches.filter(({ by }) => by.isReviewed);
  if (event.kind === "before-tool" && refusing.length > 0) {
    noteUsage(root, "uses", { session: event.session ?? "", blocked: asList(refusing.map(({ by }) => by.id)) });
    const reasons = refusing.slice(0, MOST_REASONS).map(describeBreach);
    return { context: "", refusal: [CONTEXT_BEGIN, ...reasons.map(defuse), CONTEXT_END].join("\n") };
  }
  // The base's guards come first, since a branch must not lift them by its settings.
  assertUsableSettings(root);
  if ((event.kind === "before-tool" && event.defersToolContext) || !isSwitchedOn(root, "memory", event.agent))
    return NOTHING;

  const log = new DeliveryLog(root, event);
  const { given, owed, isAfterCompaction } = log.state();
  const due = isSwitchedOn(root, "recall", event.agent)
    ? rows.filter((row) => isForAgent(row, event.agent) && row.ids.some((id) => !hasAt(event, given, id)))
    : [];
  const moment = await readMoment(root, event, due);
  const warnings = breaches.filter(({ by }) => !by.isReviewed);
  const isTriggered = due.some((row) => findTrigger(row, moment));
  if (!isTriggered && warnings.length === 0 && owed.size === 0 && !isAfterCompaction) return NOTHING;
  return (await import("./context.js")).answerToolCall(root, event, log, isTriggered ? moment : undefined, warnings);
}

async function readMoment(root: Root, { tool = {}, cwd }: SessionEvent, due: readonly Triggers[]): Promise<Moment> {
  const { command = "", read = [], edits = [] } = tool;
  const toFiles = (paths: readonly string[]): string[] => paths.flatMap((path) => inProject(root, cwd, path) ?? []);
  const edited = toFiles(edits.map(({ path }) => path));
  const mayMatch = due.some(({ commands }) => commands?.some((words) => holdsAll(command, words.split(" "))));
  const shell = mayMatch ? await import("../../text/shell-commands.js") : undefined;
  return {
    files: [...toFiles(read), ...edited, ...filesOfLine(root, cwd, command)],
    commands: shell?.readShellLine(command).commands,
    isEdit: edited.length > 0,
  };
}
