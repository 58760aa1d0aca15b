import { copiedText } from "../../search/search.js";
import { citesOf } from "../../store/cite/citation.js";
import type { InstructionFile } from "../../store/instructions/files.js";
import { reachOf } from "../../store/instructions/reach.js";
import type { InstructionSection } from "../../store/instructions/sections.js";
import { AGENTS, INSTRUCTIONS } from "../../store/layout.js";
import { readMarks } from "../../store/memory/imported.js";
import type { Memory } from "../../store/memory/memory.js";
import type { View } from "../../store/view.js";
import { byCodeUnit } from "../../text/lines.js";
import { append, groupBy, ifAny } from "../../text/list.js";
import { byUsefulness, chooseLessons, lessonBytes } from "./lessons.js";
import { outdatedFinder } from "./marks.js";
import type { Rule } from "./told.js";

/** Memories as `whatIsTold` takes them, without those that the hooks leave out as outdated. */
export function memoryRules(view: View, memories: readonly Memory[]): Rule[] {
  const isOutdated = outdatedFinder(view);
  const current = memories
    .map((memory) => ({
      ...memory,
      paths: ifAny(memory.paths),
      commands: ifAny(memory.commands),
      cites: ifAny(citesOf(memory)),
      imported: ifAny(readMarks(memory)),
    }))
    .filter((memory) => !isOutdated(memory));
  const newest = current.toSorted(
    (first, second) => byCodeUnit(second.date ?? "", first.date ?? "") || byCodeUnit(second.path, first.path),
  );
  // A lesson with a trigger is only mentioned at the start. It counts where it comes in full.
  const unscoped = newest.filter(({ paths, commands, layer }) => !paths && !commands && layer !== "personal");
  const starts = new Map<string, string[]>();
  for (const agent of AGENTS) {
    const { told } = chooseLessons(byUsefulness(unscoped, agent), (each) => each, lessonBytes(view.settings));
    for (const { id } of told) append(starts, id, agent);
  }
  return current.map(
    ({ id, path, layer, origin, ring, appliesTo, importance, order, paths, commands, cites, guard }) => ({
      ...{ id, path, layer, origin, ring, appliesTo, importance, order, paths, commands },
      cites: cites?.map((cite) => ({ path: cite.path })),
      startsFor: starts.get(id),
      forbids: guard?.edit,
    }),
  );
}

/** The sections of instruction files; those of a file that loads on request are in ring 2. */
export async function sectionRules(
  files: readonly InstructionFile[],
  readersOf: (path: string) => string[],
  memories: readonly Memory[],
): Promise<Array<Rule & InstructionSection>> {
  if (files.length === 0) return [];
  const { sectionsOf } = await import("../../store/instructions/sections.js");
  const byText = groupBy(memories, copiedText);
  return files.flatMap((file) => {
    const { when, paths } = reachOf(file.path, file.text);
    const ring = when === "request" ? 2 : undefined;
    const reach = {
      path: file.path,
      layer: INSTRUCTIONS,
      paths: ifAny(paths),
      ring,
      appliesTo: readersOf(file.path),
    } as const;
    return sectionsOf(file).map((section) => ({
      ...section,
      ...reach,
      copies: byText.get(copiedText(section))?.map(({ id }) => id),
    }));
  });
}
