import { type Citation, citesOf, describeCitation } from "../../store/cite/citation.js";
import { makeCitations, mapCites } from "../../store/cite/make.js";
import { CitationChecker } from "../../store/cite/survey.js";
import { editFields, removeFields } from "../../store/memory/edit-fields.js";
import { hasGuessedPaths } from "../../store/memory/imported.js";
import { currentStatus, listOf, type Memory, supersededIds } from "../../store/memory/memory.js";
import { layerTree, readMemoryFile } from "../../store/memory/read.js";
import type { Root } from "../../store/root.js";
import { localDay } from "../../text/dates.js";
import { MemrepoError } from "../../text/errors.js";
import type { List } from "../../text/list.js";
import { changeMemory, fileChange, type UpkeepResult } from "./change.js";

export interface RevalidateOptions {
  /** Replaces all its citations: `file`, `file#symbol` or `file:10-20`, relative to the project. */
  cite?: List;
  dryRun?: boolean;
}

export interface RevalidateResult extends UpkeepResult {
  /** Its citations afterwards, in the form of `--cite`. `from` is what a citation was before, if that differs. */
  citations: Array<{ cite: string; state: "fresh" | "changed" | "moved" | "new"; from?: string }>;
}

interface Renewal {
  /** Undefined leaves the field as it was typed. */
  cites: ReturnType<typeof mapCites> | undefined;
  citations: RevalidateResult["citations"];
  warnings: string[];
}

export async function revalidate(root: Root, id: string, options: RevalidateOptions): Promise<RevalidateResult> {
  return changeMemory(root, id, options.dryRun, (subject) => {
    const { memory, all } = subject;
    const given = makeCitations(root, options.cite);
    const { cites, citations, warnings } = given.length > 0 ? replaceCitations(given) : renewCitations(root, memory);
    const status = currentStatus(memory, supersededIds(all));
    if (status !== "active") warnings.push(`${memory.id} stays ${status}, so it does not load.`);
    const gone = findGoneMentions(root, memory);
    warnings.push(...gone.map((path) => `Its body mentions ${path}, which is gone. That is now noted as known.`));
    const known_gone = gone.length > 0 ? [...listOf(memory.fields.known_gone), ...gone] : undefined;
    const confirmed = removeFields(subject.bytes, hasGuessedPaths(memory) ? ["placed_by"] : []);
    if (hasGuessedPaths(memory))
      warnings.push(`Its guessed triggers now limit it: ${[...memory.paths, ...memory.commands].join(", ")}.`);
    const after = editFields(memory.path, confirmed, { last_reviewed: localDay(), cites, known_gone });
    return {
      plan: [fileChange(memory.path, subject.bytes, after)],
      details: { citations },
      warnings,
    };
  });
}

function findGoneMentions(root: Root, { layer, path }: Memory): string[] {
  const file = readMemoryFile(layerTree(root, layer), path);
  return new CitationChecker(root).goneMentions(new Map(file && [[path, file]])).map((mention) => mention.path);
}

function replaceCitations(cites: Citation[]): Renewal {
  return { cites, citations: cites.map((cited) => ({ cite: describeCitation(cited), state: "new" })), warnings: [] };
}

function renewCitations(root: Root, memory: Memory): Renewal {
  const survey = new CitationChecker(root);
  const gone = citesOf(memory).filter((citation) => survey.standingOf(citation).state === "gone");
  if (gone.length > 0) {
    throw new MemrepoError(
      "citation-gone",
      `${memory.id} cites code that is gone: ${gone.map(describeCitation).join(", ")}. Nothing was changed. Replace its citations with --cite, or retire it.`,
    );
  }
  const renewal: Renewal = { cites: undefined, citations: [], warnings: [] };
  let differs = false;
  const cites = mapCites(memory, (citation) => {
    const standing = survey.standingOf(citation);
    if (standing.state === "gone") return citation;
    const { state, current } = standing;
    const [from, cite] = [describeCitation(citation), describeCitation(current)];
    differs ||= from !== cite || current.hash !== citation.hash;
    renewal.citations.push({ cite, state, ...(from === cite ? {} : { from }) });
    if (current.lines !== undefined && citation.hash !== undefined && current.hash !== citation.hash) {
      renewal.warnings.push(`The lines of ${from} changed, so ${cite} is a guess. If it is wrong, give --cite.`);
    }
    return current;
  });
  return { ...renewal, cites: differs ? cites : undefined };
}
