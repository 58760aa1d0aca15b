import type { FilesResult } from "../../health/files.js";
import type { Switches } from "../../health/result.js";
import type { InboxResult, StatusResult } from "../../index.js";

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
