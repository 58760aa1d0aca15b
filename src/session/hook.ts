import { existsSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { holdsAll } from "../check/guards/lines.js";
import { type HookResult, NOTHING, type SessionEvent } from "../hosts/event.js";
import { findHost } from "../hosts/index.js";
import { filesOfLine, inProject } from "../read/load/named-files.js";
import { findTrigger, isForAgent, type Moment, type Triggers } from "../read/load/triggers.js";
import { hasStamp } from "../search/storage/stamps.js";
import { MEMORIES } from "../store/layout.js";
import { noteFailure, noteRun, noteUsage, readRecords } from "../store/private/hook-log.js";
import { cachePath, PRIVATE_FILE_MODE, preparePrivateFile } from "../store/private/places.js";
import { stampBase } from "../store/reviewed.js";
import { assertUsableSettings, projectPath, type Root } from "../store/root.js";
import { isSwitchedOn } from "../store/settings/definitions.js";
import { writeWholeFile } from "../store/write/whole-file.js";
import { explainSystemError, ifPossible } from "../text/errors.js";
import { CONTEXT_BEGIN, CONTEXT_END, defuse } from "../text/lines.js";
import { asList } from "../text/list.js";
import type { TriggerTable } from "./build-trigger-table.js";
import { DeliveryLog, hasAt } from "./delivery-log.js";
import { describeBreach, findBreaches, inForce } from "./enforce.js";

/** Does what a moment in a session calls for. It touches no tracked file, and logs a failure instead of throwing it. */
export async function hook(root: Root, event: SessionEvent): Promise<HookResult> {
  async function logFailure(error: unknown): Promise<HookResult> {
    await noteFailure(root, event, String((explainSystemError(error) as Error).message));
    return NOTHING;
  }
  // Neither part may fail the other: findings go back even when there is no transcript to capture.
  const answered = await answer(root, event).catch(logFailure);
  return { ...(await onTurnEdge(root, event).catch(logFailure)), ...answered };
}

async function answer(root: Root, event: SessionEvent): Promise<HookResult> {
  if (event.kind === "before-tool" || event.kind === "after-tool") return onToolCall(root, event);
  assertUsableSettings(root);
  if (event.kind === "unreadable") throw new Error("The payload is not a JSON object from a known host.");
  if (!isSwitchedOn(root, "memory", event.agent)) return NOTHING;
  if (event.kind === "collect") return collect(root, event);
  // Where the records cannot be written, as on a read-only root, context still flows.
  ifPossible(() => noteRun(root, event));
  if (event.kind === "stop" || event.kind === "end") return finish(root, event);
  const { answerStart, answerPrompt } = await import("./context.js");
  return (event.kind === "prompt" ? answerPrompt : answerStart)(root, event, new DeliveryLog(root, event));
}

/** A subagent's work and a compaction lie inside a turn. Git is asked nothing unless a merged guard judges changes. */
async function onTurnEdge(root: Root, event: SessionEvent): Promise<Partial<HookResult>> {
  const { kind, agent, source, subagent, isDelegated } = event;
  if (!["start", "prompt", "stop"].includes(kind) || source === "compact" || subagent || isDelegated) return {};
  if (!root.git || !root.settings["guards.enabled"] || (agent && !findHost(agent).sendBack)) return {};
  if (!existsSync(root.dir)) return {};
  const { onBase, guards } = await openTriggerTable(root, { isForBase: true });
  const merged = inForce([...onBase, ...guards], event).filter(
    ({ isReviewed, guard }) => isReviewed && (guard.text || guard.syntax || guard.with || guard.edit),
  );
  return merged.length > 0 ? (await import("./turn-check.js")).checkTurn(root, event, merged) : {};
}

async function finish(root: Root, event: SessionEvent): Promise<HookResult> {
  const { agent, session, kind } = event;
  if (session && event.source === "compact") ifPossible(() => new DeliveryLog(root, event).noteCompaction());
  if (!isSwitchedOn(await withBaseSettings(root), "capture", agent)) return NOTHING;
  const transcript =
    event.transcript ?? (agent && session && (await findHost(agent).sessions?.())?.findTranscript?.(session));
  if (transcript && existsSync(transcript)) {
    const isEnd = kind === "end" && (!session || ifPossible(() => new DeliveryLog(root, event).claimEnd()) !== false);
    return {
      context: "",
      collect: { kind: "collect", agent, session, transcript, rules: !isEnd, root: lastingRoot(root) },
    };
  }
  if (kind === "end" && new DeliveryLog(root, event).isUnused()) return NOTHING;
  throw new Error(
    `Nothing was captured: the transcript ${transcript ? `${transcript} is missing` : "is missing from the payload"}.`,
  );
}

/** Captures a session's transcript and distils it. Nobody is watching, so whatever goes wrong is logged. */
async function collect(root: Root, event: SessionEvent): Promise<HookResult> {
  const { capture } = await import("../learn/capture/capture.js");
  const { distill } = await import("../learn/distill/distill.js");
  const settings = { ...root.settings, "redaction.enabled": isSwitchedOn(root, "redaction", event.agent) };
  await capture({ ...root, settings }, event.transcript ?? "", {});
  const { warnings } = await distill(root, {
    rules: event.rules ?? false,
    agent: event.agent,
    background: true,
  });
  for (const warning of warnings.slice(0, 3)) await noteFailure(root, event, warning);
  // Only a session's end is rare enough to ask history what the next session must be told.
  if (!event.rules) (await import("../store/cite/stale.js")).findStaleMentions(root);
  return NOTHING;
}

/** A branch from before `init` may be checked out by the session's end. Then the base says whether to capture. */
async function withBaseSettings(root: Root): Promise<Root> {
  if (existsSync(join(root.dir, MEMORIES))) return root;
  const { findReviewedBase, settingsAt } = await import("../store/reviewed.js");
  return { ...root, settings: (await settingsAt(root, findReviewedBase(root))) ?? root.settings };
}

/** A linked worktree is often removed as soon as its session ends. The main one shares its private state. */
function lastingRoot(root: Root): string {
  const inMain = join(root.mainProject, projectPath(root, ""));
  return existsSync(inMain) && existsSync(join(root.mainProject, ".git")) ? inMain : root.dir;
}

const MOST_REASONS = 3;

/** Runs on every tool call, so it reads the cached table alone until that shows something to say. */
async function onToolCall(root: Root, sent: SessionEvent): Promise<HookResult> {
  if (sent.tool?.isDelegation) {
    ifPossible(() => new DeliveryLog(root, sent).noteDelegation(sent.kind === "before-tool" ? "delegate" : "return"));
    return NOTHING;
  }
  const event = { ...sent, cwd: resolve(sent.cwd ?? root.project, sent.tool?.folder ?? "") };
  // A tool that touches no file and runs no command can still carry what is owed.
  const { rows = [], onBase = [], guards = [] } = sent.tool ? await openTriggerTable(root) : {};
  const breaches = root.settings["guards.enabled"] ? await findBreaches(root, event, [...onBase, ...guards]) : [];
  const refusing = breaches.filter(({ by, failure }) => by.isReviewed && !failure);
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
  const warnings = breaches.filter((breach) => !refusing.includes(breach));
  const isTriggered = due.some((row) => findTrigger(row, moment));
  if (!isTriggered && warnings.length === 0 && owed.size === 0 && !isAfterCompaction) return NOTHING;
  return (await import("./context.js")).answerToolCall(root, event, log, isTriggered ? moment : undefined, warnings);
}

async function readMoment(root: Root, { tool = {}, cwd }: SessionEvent, due: readonly Triggers[]): Promise<Moment> {
  const { command = "", read = [], edits = [], isPowerShell } = tool;
  const toFiles = (paths: readonly string[]): string[] => paths.flatMap((path) => inProject(root, cwd, path) ?? []);
  const edited = toFiles(edits.map(({ path }) => path));
  const mayMatch = due.some(({ commands }) => commands?.some((words) => holdsAll(command, words.split(" "))));
  const shell = mayMatch ? await import("../text/shell-commands.js") : undefined;
  return {
    files: [...toFiles(read), ...edited, ...filesOfLine(root, cwd, command)],
    commands: shell?.readShellLine(command, { isPowerShell }).commands,
    isEdit: edited.length > 0,
  };
}

/** Raise it with any change to what the table holds. */
const TABLE_VERSION = 3;

/** With `isForBase`, a table will do whose base has not moved, whatever has changed in the working tree. */
async function openTriggerTable(root: Root, { isForBase = false } = {}): Promise<TriggerTable> {
  const { ino } = statSync(root.dir);
  const path = cachePath(`triggers-${ino}.json`);
  const base = root.git ? stampBase(root, root.git.commonDir) : "";
  const key = JSON.stringify([
    TABLE_VERSION,
    root.dir,
    ino,
    base,
    root.settings.trust,
    root.settings.extends,
    root.settings["personal.share"],
  ]);
  const [stored] = ifPossible(() => readRecords<TriggerTable>(root, path)) ?? [];
  const isWhole = [stored?.watched, stored?.rows, stored?.onBase, stored?.guards].every(Array.isArray);
  const known = base !== undefined && isWhole && stored?.key === key ? stored : undefined;
  if (known && (isForBase || known.watched.every(([file, stamp]) => hasStamp(file, stamp, 0)))) return known;
  const { buildTriggerTable } = await import("./build-trigger-table.js");
  const table = await buildTriggerTable(root, key, known?.onBase);
  ifPossible(() => writeWholeFile(preparePrivateFile(root, path), JSON.stringify(table), PRIVATE_FILE_MODE));
  return table;
}
