import { listSessions, readTurns, shortenTurnId } from "../../store/private/evidence.js";
import type { Root } from "../../store/root.js";
import { MemrepoError } from "../../text/errors.js";
import { shorten } from "../../text/lines.js";
import type { ShowResult } from "./show.js";

const SUMMARY_LENGTH = 200;

/**
 * A turn by its id, `<session>#<turn id>`, whole or as `recall` shortens it. Either part may hold a `#` of its own.
 * Undefined when the id names no session.
 */
export function showTurn(root: Root, typed: string): ShowResult | undefined {
  if (!typed.includes("#")) return undefined;
  const spellingsOf = (id: string): string[] => [id, shortenTurnId(id)];
  const sessions = listSessions(root).filter(({ session }) =>
    spellingsOf(`${session}#`).some((start) => typed.startsWith(start)),
  );
  if (sessions.length === 0) return undefined;
  const found: ShowResult[] = [];
  for (const { session, file, path } of sessions) {
    for (const { id: turn, name, role, timestamp, text } of readTurns(file)) {
      const id = `${session}#${turn}`;
      if (!spellingsOf(id).includes(typed)) continue;
      const title = [name ?? role, timestamp].filter(Boolean).join(", ");
      const shown: ShowResult = {
        id,
        path,
        layer: "evidence",
        type: "turn",
        status: "active",
        title,
        summary: shorten(text, SUMMARY_LENGTH),
        tags: [],
        date: timestamp?.slice(0, 10) ?? null,
        reviewed: false,
        base: null,
        supersededBy: [],
        fields: { id, role, ...(name && { name }), ...(timestamp && { timestamp }) },
        body: text,
        warnings: [],
      };
      if (id === typed) return shown;
      found.push(shown);
    }
  }
  if (found.length === 1) return found[0];
  const cause = found.length === 0 ? `That session has no turn "${typed}"` : `Several turns go by "${typed}"`;
  throw new MemrepoError("unknown-turn", `${cause}. Search the layer evidence for its whole id.`);
}
