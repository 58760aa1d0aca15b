import { PERSONAL } from "../../store/layout.js";
import type { Stage } from "../../store/plan.js";

const STATE_PATH = `${PERSONAL}/logs/state.json`;

/** If this is lost, nothing is logged twice, but lines that the user deleted from the log return. */
export interface TrackState {
  /** The bytes of each session's evidence that have been read. */
  read: Map<string, number>;
  /** The sources that have given their signals. */
  taken: Set<string>;
  /** A model's prose, by the hash of what it was written from. */
  prose: Map<string, string>;
}

export function readState(stage: Stage): TrackState {
  const bytes = stage.read(STATE_PATH);
  try {
    const { read, taken, prose } = JSON.parse(String(bytes));
    return {
      read: new Map(Object.entries<number>(read).filter(([, offset]) => Number.isInteger(offset) && offset > 0)),
      taken: new Set(taken),
      prose: new Map(Object.entries<string>(prose).filter(([, text]) => typeof text === "string")),
    };
  } catch {
    return { read: new Map(), taken: new Set(), prose: new Map() };
  }
}

export function writeState(stage: Stage, { read, taken, prose }: TrackState): void {
  const stored = { read: Object.fromEntries(read), taken: [...taken], prose: Object.fromEntries(prose) };
  const isEmpty = read.size + taken.size + prose.size === 0;
  stage.write(STATE_PATH, isEmpty ? undefined : Buffer.from(`${JSON.stringify(stored)}\n`));
}
