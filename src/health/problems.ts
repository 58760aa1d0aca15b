import type { Finding } from "../check/validate/result.js";
import { findHost } from "../hosts/index.js";
import { redact } from "../safety/redact.js";
import { type HostConnection, isInstalled, isOurCommand, NOT_INSTALLED } from "../setup/connect/commands.js";
import { filesBehind } from "../setup/connect/connect.js";
import { readReceipt } from "../setup/connect/plan.js";
import { AGENTS } from "../store/layout.js";
import type { Memory } from "../store/memory/memory.js";
import { type HookFailure, readFailures } from "../store/private/hook-log.js";
import type { Root } from "../store/root.js";
import { isSettingName } from "../store/settings/definitions.js";
import { describeSettingProblem } from "../store/settings/resolve.js";
import { count, shorten } from "../text/lines.js";
import type { FileNotice, FoldedFailure, RingZeroUse, StatusProblem } from "./result.js";

export const STALE_RULES = ["cited-code-changed", "cited-code-gone"];
export const OVERDUE_RULES = ["review-overdue", "expired"];
const MOST_NAMED = 10;
const RULES_TOLD_ELSEWHERE = [...STALE_RULES, ...OVERDUE_RULES, "invalid-config", "ring-zero-budget"];

export function settingProblems(root: Root): StatusProblem[] {
  return root.settingProblems.map((problem): StatusProblem => {
    const { name = "", severity, source, origin } = problem;
    let fix = "memrepo config list";
    if (source === "environment") fix = `unset ${origin}`;
    else if (severity === "error" && isSettingName(name))
      fix = `memrepo config set ${source === "user" ? "--user " : ""}${name} <value>`;
    else if (source === "project") fix = "memrepo validate";
    return { kind: "settings", message: redact(describeSettingProblem(problem), { detect: "labelled" }).text, fix };
  });
}

export function fileProblems(unreadable: FileNotice[], findings: Finding[]): StatusProblem[] {
  const skipped = new Set(unreadable.map(({ path }) => path));
  const errors = findings.filter(
    ({ severity, rule, path }) => severity === "error" && !RULES_TOLD_ELSEWHERE.includes(rule) && !skipped.has(path),
  );
  const problems = unreadable.map(
    ({ path, message }): StatusProblem => ({
      kind: "unreadable",
      message: `${path} cannot be read, so agents do not get it. ${message}`,
      fix: path.startsWith("memories/") ? "memrepo validate --fix" : "memrepo console",
    }),
  );
  const [first] = errors;
  if (first === undefined) return problems;
  const guard = errors.find(({ rule }) => rule === "invalid-guard");
  const message = `The files have ${count(errors.length, "error")}, starting at ${first.path}:${first.line}.${guard ? ` A guard does not work, in ${guard.path}: ${guard.message}` : ""}`;
  return [...problems, { kind: "invalid", message, fix: "memrepo validate --fix" }];
}

export function ringZeroProblems(uses: RingZeroUse[]): StatusProblem[] {
  const omitted = new Set(uses.flatMap((use) => use.omitted));
  if (omitted.size === 0) return [];
  const rule = [...omitted].find((id) => id !== "memory_index");
  const message = `Ring 0 is over its budget by ${count(omitted.size, "item")}. Hooks give every rule, which costs each session; "memrepo load" leaves those out.`;
  const raise = "memrepo config set budget.ring0 <tokens>";
  return [{ kind: "ring-zero", message, fix: rule ? `memrepo move ${pasteable(rule)} learnings` : raise }];
}

/** One for each memory, however many of its citations are stale. */
export function reviewProblems(kind: "stale" | "overdue", notices: FileNotice[], memories: Memory[]): StatusProblem[] {
  const ids = new Map(memories.map(({ path, id }) => [path, id]));
  return [...new Map(notices.map(({ path, message }) => [path, message]))].map(([path, message]): StatusProblem => {
    const id = ids.get(path) ?? path;
    const cause = message.replace(/ (?:If the memory still holds,|Confirm it with|Retire it,) .*/, "");
    const command = cause.startsWith("This memory expired") ? "retire" : "revalidate";
    const flag = cause.includes(" is gone: ") ? " --cite <code>" : "";
    return { kind, id, message: `${id}: ${cause}`, fix: `memrepo ${command} ${pasteable(id)}${flag}` };
  });
}

export function guessedProblems(ids: string[]): StatusProblem[] {
  if (ids[0] === undefined) return [];
  const more = ids.length > MOST_NAMED ? `, and ${ids.length - MOST_NAMED} more (--json has all)` : "";
  const message = `An earlier import guessed the triggers of ${count(ids.length, "rule")} that every session used to get: ${ids.slice(0, MOST_NAMED).join(", ")}${more}. "memrepo revalidate <id>" confirms a guess, "memrepo move <id> core" makes the rule always-on, and "memrepo eject" gives the files back.`;
  return [{ kind: "guessed", message, fix: `memrepo revalidate ${pasteable(ids[0])}` }];
}

export function hookProblem(failure: FoldedFailure): StatusProblem {
  const { agent, at, times, message } = failure;
  const when = `${times > 1 ? `${times} times, last ` : ""}on ${String(at).slice(0, 16).replace("T", " at ")}`;
  return {
    kind: "hook",
    message: `A hook${agent ? ` of ${agent}` : ""} failed ${when}. ${message}`,
    fix: fixForFailure(failure),
  };
}

// People paste what we print, and the id comes from the repository.
function pasteable(id: string): string {
  return /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_.-]*$/u.test(id) ? id : "<id>";
}

const RECENT_MS = 7 * 86_400_000;

export function recentFailures(root: Root): FoldedFailure[] {
  const folded = new Map<string, FoldedFailure>();
  for (const failure of readFailures(root).filter(isRecent).reverse()) {
    // Each session has a transcript of its own, so paths do not tell failures apart.
    const words = failure.message.split(" ").filter((word) => !/[/\\]/.test(word));
    const key = [failure.agent, ...words].join(" ");
    const latest = folded.get(key) ?? { ...failure, times: 0 };
    folded.set(key, { ...latest, times: latest.times + 1 });
  }
  return [...folded.values()];
}

function isRecent({ at, message }: HookFailure): boolean {
  return typeof message === "string" && Date.now() - Date.parse(at) < RECENT_MS;
}

function fixForFailure({ agent, event, message }: HookFailure): string {
  // People paste what we print, so only a name that we know goes into a command.
  const host = AGENTS.find((known) => known === agent) ?? "<agent>";
  if (event === "unreadable") return `memrepo connect ${host}`;
  if (/\.(?:yaml|md)\b|MEMREPO_/.test(message) || event === "start" || event === "prompt") return "memrepo validate";
  // What a host's plugin hands over is kept nowhere else.
  if (host !== "<agent>" && !findHost(host).sessions) return "memrepo distill";
  return `memrepo capture --from ${host} && memrepo distill`;
}

/** What keeps the connected hosts from getting all that this release gives. */
export function connectionProblems(root: Root, hosts: readonly HostConnection[]): StatusProblem[] {
  const [ofTeam, own] = [readReceipt(root, false).hosts, readReceipt(root, true).hosts];
  const unrecorded = hosts.flatMap(({ agent, connected }) =>
    connected && ![...ofTeam, ...own].includes(agent) ? agent : [],
  );
  const problems = [false, true].flatMap((isLocal) =>
    (isLocal ? own : [...ofTeam, ...unrecorded]).flatMap((host): StatusProblem[] => {
      // With no receipt, only a file that holds our own command is ours to judge.
      const isRecorded = isLocal || ofTeam.includes(host);
      const behind = filesBehind(root, host, isLocal).filter(({ before }) => isRecorded || isOurCommand(before));
      const missing = behind.filter(({ before, path }) => !before && !path.includes("/skills/"));
      const names = shorten((missing[0] ? missing : behind).map(({ path }) => path).join(" and "), 200);
      const message = missing[0]
        ? `${isLocal ? "You" : "The team"} connected ${host}, but this clone lacks ${names}. Git may ignore it.`
        : `What connects ${host} is from an earlier release, or was changed: ${names}.`;
      const fix = `memrepo connect ${host}${isLocal ? " --local" : ""}`;
      return behind[0] ? [{ kind: "connection", message, fix }] : [];
    }),
  );
  if (hosts.some(({ connected }) => connected) && !isInstalled(root))
    problems.push({
      kind: "connection",
      message: NOT_INSTALLED,
      fix: "npm install --global <memrepo's package file or git URL>",
    });
  return problems;
}
