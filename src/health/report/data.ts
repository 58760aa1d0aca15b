import type { Rule } from "../../read/load/told.js";
import type { RingZeroUse, StatusProblem } from "../result.js";

/** All that the page shows. */
export interface ReportData {
  project: string;
  day: string;
  /** It holds the user's own counts and inbox. */
  isPrivate: boolean;
  sessions: number;
  replayed: number;
  /** A shallow clone hides the older history. */
  isShallow: boolean;
  problems: StatusProblem[];
  ringZero: RingZeroUse[];
  files: string[];
  /** The files and folders that the replayed commits changed, and how many did. */
  changed: Array<[path: string, commits: number]>;
  /** The memories, and then the sections of the instruction files. */
  memories: PageMemory[];
  commits: Array<{ day: string; author: string; subject: string }>;
  inbox: Array<{ id: string; summary: string }>;
}

/** Empty values are left out, since the page holds thousands. */
export interface PageMemory extends Rule {
  type: string;
  status: string;
  title: string;
  summary: string;
  body: string;
  /** The summary only quotes the body. */
  isExcerpt?: true | undefined;
  tags?: string[] | undefined;
  expires?: string | undefined;
  cited?: string[] | undefined;
  sources?: string[] | undefined;
  evidence?: string[] | undefined;
  guard?: string | undefined;
  /** The examples that its guard must refuse. */
  refuses?: string[] | undefined;
  links?: Array<{ type: string; to: string; since?: string | undefined; until?: string | undefined }> | undefined;
  /** Newest first, each with its place in `commits`. */
  history?: Array<[commit: number, what: string]> | undefined;
  /** Such as "given 3 times". */
  use?: string | undefined;
}
