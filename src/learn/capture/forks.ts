import type { RawTurn } from "../../hosts/transcripts/format.js";
import { contentOf, evidenceFile, listSessions, readTurns, type Turn } from "../../store/private/evidence.js";
import type { Root } from "../../store/root.js";
import { shortHash } from "../../text/hash.js";

/** Finds the turns that a forked session copied from its parent, so that they are stored once. */
export class Forks {
  /** The stored sessions, by their first turn. */
  #openings: Map<string, string> | undefined;
  /** For each session, what its parent said next, last first. Null once it has said something of its own. */
  #inherited = new Map<string, string[] | null>();

  constructor(readonly root: Root) {}

  /** Ask for each new turn of a session, in order. */
  isCopy(session: string, turn: Turn, { idIsFinal, mayBeCopy, forkOf }: RawTurn): boolean {
    const inherited = this.#inherited.get(session);
    if (inherited === null) return false;
    const content = hashOf(turn);
    if (inherited?.pop() === content) return true;

    const opening = idIsFinal || (mayBeCopy && turn.timestamp) ? openingOf(turn) : undefined;
    const parent = forkOf ?? (opening && this.#readOpenings().get(opening));
    const turns = parent && parent !== session ? Array.from(readTurns(evidenceFile(this.root, parent)), hashOf) : [];
    const isCopy = turns.reverse().pop() === content;
    this.#inherited.set(session, isCopy ? turns : null);
    if (opening && !parent) this.#openings?.set(opening, session);
    return isCopy;
  }

  /** A session's own turns are stored from here on. */
  close(session: string): void {
    this.#inherited.set(session, null);
  }

  #readOpenings(): Map<string, string> {
    this.#openings ??= new Map(
      listSessions(this.root).flatMap(({ session, file }) => {
        const [first] = readTurns(file);
        return first ? [[openingOf(first), session]] : [];
      }),
    );
    return this.#openings;
  }
}

function hashOf(turn: Turn): string {
  return shortHash(contentOf(turn), 16);
}

function openingOf(turn: Turn): string {
  return `${turn.id} ${turn.timestamp} ${hashOf(turn)}`;
}
