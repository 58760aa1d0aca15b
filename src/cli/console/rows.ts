import { basename } from "node:path/posix";
import type { RootFile } from "../../health/files.js";
import { SWITCHES, type Switch } from "../../store/settings/definitions.js";
import { count } from "../../text/lines.js";
import type { Action, State } from "./state.js";

/** One line of a list: `lead  text  tail`. */
export interface Row {
  lead: string;
  text: string;
  tail: string;
  isPath?: boolean;
  isFaint?: boolean;
  /** Shown below the list while the row is chosen. */
  details: string[];
  onEnter: Action | { kind: "mark"; candidate: string } | { kind: "confirm"; text: string; action: Action };
}

const SWITCH_WORDS: Record<Switch, [label: string, meaning: string]> = {
  memory: ["Memory", "Agents get memory through hooks and MCP."],
  recall: ["Proactive recall", "The memories that fit a prompt are added to it."],
  capture: ["Automatic capture", "Each session is captured and distilled into your inbox."],
  redaction: ["Redaction", "Secrets are removed from transcripts before they are stored."],
};

export function rowsOf(state: State): Row[] {
  return { edit: fileRows, status: (): Row[] => [], toggle: switchRows, open: folderRows, inbox: inboxRows }[state.tab](
    state,
  );
}

export function chosenIndex({ cursors, tab }: State, rows: Row[]): number {
  return Math.max(0, Math.min(cursors[tab], rows.length - 1));
}

function fileRows({ data, filter, showsFullPaths }: State): Row[] {
  const fold = (text: string): string => text.normalize("NFKC").toLowerCase();
  const words = fold(filter).split(" ");
  const matches = ({ path, title, summary }: RootFile): boolean => {
    const text = fold(`${path} ${title} ${summary}`);
    return words.every((word) => text.includes(word));
  };
  return (data.files?.files ?? []).filter(matches).map((file) => ({
    lead: file.layer?.replace("rollout_summaries", "rollouts") ?? (file.isGenerated ? "indexes" : "setup"),
    text: showsFullPaths ? file.location : file.title || basename(file.path),
    tail: remarkOn(file),
    isPath: showsFullPaths,
    isFaint: file.isGenerated,
    details: [showsFullPaths ? file.location : file.path, file.problem ?? file.summary],
    onEnter: { kind: "edit", path: file.path },
  }));
}

function remarkOn({ isGenerated, problem, status }: RootFile): string {
  if (isGenerated) return "read-only";
  if (problem) return "unreadable";
  return status === "active" ? "" : status;
}

function switchRows({ data }: State): Row[] {
  return Object.entries(data.switches ?? {}).flatMap(([agent, values]) =>
    SWITCHES.map((name, index): Row => {
      const [label, meaning] = SWITCH_WORDS[name];
      const key = agent === "all" ? `${name}.enabled` : `agents.${agent}.${name}`;
      return {
        lead: index > 0 ? "" : agent.replace(/^all$/, "all agents"),
        text: `${values[name] ? "● on " : "○ off"}  ${label}`,
        tail: values[name] === data.switches?.all[name] ? "" : "differs from all agents",
        details: [meaning, `Sets ${key} for you alone, in this project.`],
        onEnter: { kind: "set", key, value: !values[name] },
      };
    }),
  );
}

function folderRows({ data, showsFullPaths }: State): Row[] {
  const { folders = [], files = [] } = data.files ?? {};
  return folders.map(({ path, location }) => ({
    lead: "",
    text: showsFullPaths ? location : path === "." ? "The memory root" : `${path}/`,
    tail: count(files.filter((file) => path === "." || file.path.startsWith(`${path}/`)).length, "file"),
    isPath: showsFullPaths,
    details: [location],
    onEnter: { kind: "open", location },
  }));
}

function inboxRows(state: State): Row[] {
  const rows = (state.data.inbox?.candidates ?? []).map((candidate): Row => {
    const { candidate_id, summary, why, decision, recommended_destination, target, reasons, quote } = candidate;
    const isRejected = state.rejected.includes(candidate_id);
    const plan = `${decision} → ${state.showsFullPaths ? candidate.draft_write : recommended_destination}`;
    return {
      lead: `${isRejected ? "✗" : "✓"} ${candidate_id}`,
      text: summary,
      tail: isRejected ? "reject" : recommended_destination,
      isFaint: isRejected,
      details: [
        summary,
        `${plan}${target ? `, concerns ${target}` : ""}: ${why}`,
        ...reasons,
        ...(quote ? [`“${quote}”`] : []),
      ],
      onEnter: { kind: "mark", candidate: candidate_id },
    };
  });
  if (rows.length === 0) return [];
  return [...rows, decisionRow(state)];
}

/** It names every candidate, so that one that a hook has added since is not promoted unseen. */
function decisionRow({ data, rejected }: State): Row {
  const candidates = (data.inbox?.candidates ?? []).map(({ candidate_id }) => candidate_id);
  const reject = candidates.filter((id) => rejected.includes(id));
  const kept = candidates.length - reject.length;
  const row = (text: string, detail: string, action: Action): Row => ({
    lead: "",
    text: `${text}…`,
    tail: "",
    details: [detail],
    onEnter: { kind: "confirm", text, action },
  });
  if (kept === 0)
    return row(`Reject ${count(reject.length, "candidate")}`, "Makes no branch.", { kind: "reject", candidates });
  return row(
    `Promote ${count(kept, "candidate")}${reject.length > 0 ? ` and reject ${reject.length}` : ""}`,
    "Commits the team's candidates to a new local branch. Nothing is pushed.",
    { kind: "promote", candidates, reject },
  );
}
