import { SIDECAR } from "./layout.js";
import type { Root } from "./root.js";
import { folderTree } from "./tree.js";

export const LEDGER_PATH = `${SIDECAR}/indexes/sessions.json`;
/** Raise it to have the next capture write every note again. */
const VERSION = 2;

/** One note's share of a session. */
export interface NotePart {
  number: number;
  /** The byte of the evidence at which it starts. */
  from: number;
  id: string;
  /** What it opened with; empty when nothing was worth noting. */
  topic: string;
  /** The turn that the topic is taken from. */
  turn?: string | undefined;
  /** Its lines on files and failures. */
  facts?: string[];
  /** When its last turn was said, in Unix milliseconds. */
  ended: number;
  /** Its line in each day's note. */
  days: Record<string, string>;
}

export interface Progress {
  session: string;
  /** The size of the evidence when it was last read. */
  size: number;
  turns: number;
  /** The byte at which the last full part ends. */
  closedAt: number;
  /** How many turns had been captured by the end of each day. It dates turns that have no timestamp. */
  capturedBy: Record<string, number>;
  parts: NotePart[];
}

/** What has been summarised, by session. It is a cache: when it is lost or damaged, the notes are made again. */
export function readLedger(root: Root): Map<string, Progress> {
  const bytes = folderTree(root.privateDir).read(LEDGER_PATH);
  try {
    const { version, sessions } = JSON.parse(String(bytes)) as { version: number; sessions: Progress[] };
    return new Map(version === VERSION ? sessions.filter(isProgress).map((entry) => [entry.session, entry]) : []);
  } catch {
    return new Map();
  }
}

function isProgress({ size, turns, closedAt, capturedBy, parts }: Progress): boolean {
  return [size, turns, closedAt].every(Number.isInteger) && Boolean(capturedBy) && parts.every(({ days }) => days);
}

export function renderLedger(ledger: ReadonlyMap<string, Progress>): Buffer {
  return Buffer.from(JSON.stringify({ version: VERSION, sessions: [...ledger.values()] }));
}

/** For each session, the byte of its evidence up to which full summaries reach: `readTurns` from there gives the rest. */
export function readSummarisedOffsets(root: Root): Map<string, number> {
  return new Map([...readLedger(root)].map(([session, { closedAt }]) => [session, closedAt]));
}
