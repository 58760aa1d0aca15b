import { systemCode } from "../errors.js";
import { listSessions, readTurns } from "../store/evidence.js";
import type { Root } from "../store/root.js";
import { count } from "../text/lines.js";
import { turnDocuments } from "./documents.js";
import type { SearchDocument } from "./search-index.js";

/** Every captured turn, session by session. Lines and files that cannot be read are named in `warnings`. */
export function readEvidenceDocuments(root: Root): { documents: SearchDocument[]; warnings: string[] } {
  const warnings: string[] = [];
  const documents = listSessions(root).flatMap(({ session, path, file }) => {
    try {
      const reader = readTurns(file);
      const turns = [...reader];
      if (reader.damaged > 0) warnings.push(`Skipped ${count(reader.damaged, "damaged line")} in ${path}.`);
      return turnDocuments(session, path, turns);
    } catch (error) {
      if (systemCode(error) === undefined) throw error;
      warnings.push(`Skipped ${path}: it cannot be read (${systemCode(error)}). Check its owner and mode.`);
      return [];
    }
  });
  return { documents, warnings };
}
