import { type CitationCheck, checkCitation } from "../../store/cite/check.js";
import { type Citation, citesOf, describeCitation } from "../../store/cite/citation.js";
import { projectReader } from "../../store/cite/read-project.js";
import { CitationChecker } from "../../store/cite/survey.js";
import { changedFiles } from "../../store/git/changes.js";
import { readBlobs } from "../../store/git/objects.js";
import type { Memory } from "../../store/memory.js";
import type { Root } from "../../store/root.js";
import { flatMapWithProgress } from "../../text/progress.js";
import { type DiffEntry, toEntry } from "./memories.js";

export interface StaleEntry extends DiffEntry {
  /** `to` is where moved code is now. */
  cites: Array<{ cite: string; state: "changed" | "moved" | "gone"; to?: string }>;
}

/** The memories whose cited code has changed since a commit, unless they were confirmed against the new code. */
export function findStale(root: Root, commit: string, active: readonly Memory[]): StaleEntry[] {
  const cited = new Set(active.flatMap((memory) => citesOf(memory).map(({ path }) => path)));
  if (cited.size === 0) return [];
  const touched = changedFiles(root.project, commit).filter((path) => cited.has(path));
  const blobs = readBlobs(
    root.project,
    touched.map((path) => `${commit}:${path}`),
  );
  const earlier = new Map(touched.map((path, index) => [path, blobs[index]]));
  const readNow = projectReader(root);
  const survey = new CitationChecker(root);

  function changeOf(citation: Citation): StaleEntry["cites"] {
    if (!earlier.has(citation.path)) return [];
    const [old, now] = [checkCitation((path) => earlier.get(path), citation), checkCitation(readNow, citation)];
    const isConfirmed = now.state === "fresh" && (citation.hash !== undefined || old.state === "gone");
    if (isConfirmed || hashOf(old) === hashOf(now)) return [];
    const [cite, standing] = [describeCitation(citation), survey.standingOf(citation)];
    if (standing.state === "moved") return [{ cite, state: "moved", to: describeCitation(standing.current) }];
    return [{ cite, state: now.state === "gone" ? "gone" : "changed" }];
  }

  return flatMapWithProgress(root, "Checking citations", active, (memory) => {
    const cites = citesOf(memory).flatMap(changeOf);
    return cites.length === 0 ? [] : { ...toEntry(memory), cites };
  });
}

function hashOf(check: CitationCheck): string | undefined {
  return check.state === "gone" ? undefined : check.current.hash;
}
