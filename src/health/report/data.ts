/** All that the page shows. It runs in a browser, so this file imports nothing. */
export interface ReportData {
  project: string;
  day: string;
  /** It holds the user's own counts and inbox. */
  isPrivate: boolean;
  sessions: number;
  replayed: number;
  attention: Attention[];
  ringZero: { bytes: number; budget: number };
  folders: Array<{ path: string; commits: number; memories: number[] }>;
  memories: PageMemory[];
  commits: Array<{ day: string; author: string; subject: string }>;
  inbox: Array<{ id: string; summary: string }>;
}

export interface Attention {
  kind: "Corrected again" | "Stale" | "Never given" | "Over Ring 0's budget";
  id: string;
  detail: string;
  fix: string;
}

/** Empty values are left out, since the page holds thousands. */
export interface PageMemory {
  id: string;
  /** Relative to the root. */
  path: string;
  layer: string;
  type: string;
  status: string;
  ring: number;
  title: string;
  summary: string;
  body: string;
  paths?: string[] | undefined;
  commands?: string[] | undefined;
  cites?: string[] | undefined;
  sources?: string[] | undefined;
  guard?: string | undefined;
  links?: Array<[type: string, to: string]> | undefined;
  /** Places in `commits`, newest first. */
  history?: number[] | undefined;
  /** Such as "given 3 times". */
  use?: string | undefined;
}
