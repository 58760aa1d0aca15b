import { basename } from "node:path/posix";
import { headlineOf } from "../../brief/receipt.js";
import type { FilesResult, RootFile } from "../../health/files.js";
import type { Switches } from "../../health/result.js";
import type { InboxResult, StatusResult } from "../../index.js";
import { SWITCHES, type Switch } from "../../store/settings/definitions.js";
import { count } from "../../text/lines.js";

export const TABS = ["edit", "status", "toggle", "open", "inbox"] as const;
export type Tab = (typeof TABS)[number];

export interface Screen {
  columns: number;
  rows: number;
}

/** What the library has answered. A part is read when its tab is first shown. */
export interface Data {
  files?: FilesResult;
  status?: StatusResult;
  switches?: Switches;
  inbox?: InboxResult;
}

export interface Notice {
  tone: "good" | "bad" | "plain";
  lines: string[];
}

export interface State {
  tab: Tab;
  /** For each list, the chosen row; for `status`, the first line shown. */
  cursors: Record<Tab, number>;
  filter: string;
  showsFullPaths: boolean;
  /** The candidates marked for rejection. */
  rejected: string[];
  /** What is done if the next key is `y`. */
  question: { text: string; action: Action } | undefined;
  /** The outcome of the last action, until the next key. */
  notice: Notice | undefined;
  data: Data;
}

/** What a key asks of the world outside the state. */
export type Action =
  | { kind: "close" }
  | { kind: "edit"; path: string }
  | { kind: "open"; location: string }
  | { kind: "set"; key: string; value: boolean }
  | { kind: "edit-candidate"; candidate: string }
  | { kind: "reject"; candidates: string[] }
  | { kind: "promote"; candidates: string[]; reject: string[] };

export const INITIAL_STATE: State = {
  tab: "edit",
  cursors: { edit: 0, status: 0, toggle: 0, open: 0, inbox: 0 },
  filter: "",
  showsFullPaths: false,
  rejected: [],
  question: undefined,
  notice: undefined,
  data: {},
};

export const DATA_OF_TAB = {
  edit: "files",
  status: "status",
  toggle: "switches",
  open: "files",
  inbox: "inbox",
} as const satisfies Record<Tab, keyof Data>;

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
    const { candidate_id, why, decision, recommended_destination, target, reasons, quote } = candidate;
    const summary = headlineOf(candidate);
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
