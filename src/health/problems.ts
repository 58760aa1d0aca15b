import { join } from "node:path";
import type { Finding } from "../check/validate/result.js";
import { findDeadGlobs } from "../check/validate/rules/staleness.js";
import { findHost } from "../hosts/index.js";
import { fitItems } from "../read/load/item.js";
import { ringZeroLimit, ringZeroRules } from "../read/load/ring-zero.js";
import { redact } from "../safety/redact.js";
import { type HostConnection, isInstalled, isOurCommand, NOT_INSTALLED } from "../setup/connect/commands.js";
import { filesBehind } from "../setup/connect/connect.js";
import { readReceipt } from "../setup/connect/plan.js";
import { CitationChecker } from "../store/cite/survey.js";
import { AGENTS, MEMORIES } from "../store/layout.js";
import type { Memory } from "../store/memory/memory.js";
import { type HookFailure, readFailures } from "../store/private/hook-log.js";
import { projectPath, type Root } from "../store/root.js";
import { isSettingName } from "../store/settings/definitions.js";
import { describeSettingProblem } from "../store/settings/resolve.js";
import { shorten } from "../text/lines.js";
import { append, groupBy } from "../text/list.js";
import { toShellWord } from "../text/shell.js";
import type { FileNotice, FoldedFailure, StatusProblem } from "./result.js";

/** For what only a person can mend. */
function openInEditor(path: string): string {
  return `<editor> ${toShellWord(path)}`;
}

export function settingProblems(root: Root, withPrivate: boolean): StatusProblem[] {
  return root.settingProblems.flatMap((problem): StatusProblem[] => {
    const { name = "", severity, source, origin } = problem;
    if (source !== "project" && !withPrivate) return [];
    let fix = openInEditor(source === "project" ? projectPath(root, origin) : origin);
    if (source === "environment") fix = `unset ${origin}`;
    else if (severity === "error" && isSettingName(name))
      fix = `memrepo config set ${source === "user" ? "--user " : ""}${name} <value>`;
    return [{ kind: "settings", message: redact(describeSettingProblem(problem), { detect: "labelled" }).text, fix }];
  });
}

/** The warnings of `validate` that are problems. Its errors all are. */
const KINDS: Record<string, StatusProblem["kind"]> = {
  "invalid-guard": "guard",
  "cited-code-changed": "stale",
  "cited-code-gone": "stale",
  "stale-mention": "stale-mention",
  "unmatched-path": "dead-glob",
  "review-overdue": "overdue",
  expired: "overdue",
};
const TOLD_ELSEWHERE = ["invalid-config", "ring-zero-budget"];

export function noticesOf(kind: StatusProblem["kind"], findings: readonly Finding[]): FileNotice[] {
  return findings.flatMap(({ rule, path, message }) => (KINDS[rule] === kind ? { path, message } : []));
}

/** One problem for each file and kind, however many findings it has. `remaining` is what `validate --fix` would leave. */
export function fileProblems(
  root: Root,
  memories: readonly Memory[],
  unreadable: readonly FileNotice[],
  { findings, remaining }: Record<"findings" | "remaining", readonly Finding[]>,
): StatusProblem[] {
  const byPath = new Map(memories.map((memory) => [memory.path, memory]));
  const kindOf = ({ rule, severity }: Finding): StatusProblem["kind"] | undefined =>
    KINDS[rule] ?? (severity === "error" && !TOLD_ELSEWHERE.includes(rule) ? "invalid" : undefined);
  const unmended = new Set(remaining.filter((each) => kindOf(each) === "invalid").map(({ path }) => path));
  const skipped = new Set(unreadable.map(({ path }) => path));
  const flagged = noticesOf("dead-glob", findings).flatMap(({ path }) => byPath.get(path) ?? []);
  const dead = findDeadGlobs(root, flagged, new CitationChecker(root).history);

  function fixFor({ rule, path, message }: Finding, kind: StatusProblem["kind"]): string {
    const memory = byPath.get(path);
    const id = pasteable(memory?.id ?? "");
    if (kind === "invalid" && !unmended.has(path)) return "memrepo validate --fix";
    if (rule === "expired") return `memrepo retire ${id}`;
    if (kind === "overdue" || (kind === "stale" && message.startsWith("The cited")))
      return `memrepo revalidate ${id}${message.includes(" is gone: ") ? " --cite <code>" : ""}`;
    if (kind !== "dead-glob" || !memory) return openInEditor(projectPath(root, path));
    const globs = memory.paths.map((glob) => {
      const { instead } = dead.find((each) => each.glob === glob) ?? { instead: glob };
      return instead ? toShellWord(instead) : "<glob>";
    });
    return `memrepo edit ${id} --path ${globs.join(" --path ")}`;
  }

  const told = findings.filter((finding) => kindOf(finding) && !skipped.has(finding.path));
  const found = [...groupBy(told, (each) => `${kindOf(each)} ${each.path}`).values()].map((alike): StatusProblem => {
    // Citing anew also mends what has only changed.
    const finding = alike.find(({ message }) => message.includes(" is gone: ")) ?? (alike[0] as Finding);
    const [kind = "invalid", id] = [kindOf(finding), byPath.get(finding.path)?.id];
    const cause = finding.message.replace(/ (?:If the memory still holds,|Confirm it with|Retire it,) .*/, "");
    const more = alike.length > 1 ? ` ("memrepo validate" names ${alike.length - 1} more here.)` : "";
    // A finding's path has its secrets hidden, and an id may not.
    const place = id && kind !== "invalid" ? id : `${projectPath(root, finding.path)}:${finding.line}`;
    const lead = kind === "guard" ? "A guard does not work. " : "";
    return { kind, id, path: finding.path, message: `${place}: ${lead}${cause}${more}`, fix: fixFor(finding, kind) };
  });
  const broken = unreadable.map(({ path, message }): StatusProblem => {
    const isTeams = path.startsWith(`${MEMORIES}/`);
    const isMended = findings.some((each) => each.path === path) && !unmended.has(path);
    const file = isTeams ? projectPath(root, path) : join(root.privateDir, path);
    const fix = isMended ? "memrepo validate --fix" : openInEditor(file);
    return { kind: "unreadable", path, message: `${path} cannot be read, so agents do not get it. ${message}`, fix };
  });
  return [...broken, ...found];
}

/** One for each rule that, given whole as the hooks give it, lies beyond the budget for some agent. */
export function ringZeroProblems(root: Root, active: readonly Memory[]): StatusProblem[] {
  const agentsOf = new Map<string, string[]>();
  for (const agent of AGENTS) {
    const whole = ringZeroRules(active, agent).map((item) => ({ ...item, brief: item.full }));
    for (const { id } of fitItems(whole, ringZeroLimit(root.settings)).dropped) append(agentsOf, id, agent);
  }
  return [...agentsOf].map(([id, agents]) => ({
    kind: "ring-zero",
    id,
    path: active.find((memory) => memory.id === id)?.path,
    message: `${id}: Ring 0 is over its budget${agents.length < AGENTS.length ? ` for ${agents.join(", ")}` : ""}. Hooks still give this rule, which costs each session; "memrepo load" shortens it or leaves it out.`,
    fix: `memrepo move ${pasteable(id)} learnings`,
  }));
}

export function guessedProblem({ id, path }: Memory): StatusProblem {
  const message = `${id}: An earlier import guessed the triggers of this rule, which every session used to get. Confirm them, or make it always-on with "memrepo move <id> core". "memrepo eject" gives the files back.`;
  return { kind: "guessed", id, path, message, fix: `memrepo revalidate ${pasteable(id)}` };
}

export function hookProblem(failure: FoldedFailure): StatusProblem {
  const { agent, at, times, message } = failure;
  const when = `${times > 1 ? `${times} times, last ` : ""}on ${String(at).slice(0, 16).replace("T", " at ")}`;
  return {
    kind: "hook",
    message: `A hook${agent ? ` of ${agent}` : ""} failed ${when}. ${message}`,
    fix: `${fixForFailure(failure)} && memrepo status --dismiss`,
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
