import { wordingOf } from "../../search/twins.js";
import { type InstructionFile, listInstructions, readInstructions } from "../../store/instructions/files.js";
import { placeOf, reachOf } from "../../store/instructions/reach.js";
import type { InstructionSection } from "../../store/instructions/sections.js";
import { teamText } from "../../store/instructions/team-text.js";
import { INSTRUCTIONS } from "../../store/layout.js";
import { trustedCommit, type View } from "../../store/view.js";
import { MemrepoError } from "../../text/errors.js";
import { coversAny } from "../load/triggers.js";
import type { ListedMemory, ListResult } from "./list.js";
import type { ShowResult } from "./show.js";

/** The sections that a host loads at one of some files, or all of them. Those that are `listed` already are left out. */
export async function listSections(
  view: View,
  at: readonly string[] | undefined,
  listed: ReadonlyArray<{ summary: string; body: string }>,
): Promise<ListResult> {
  const { files, warnings } = readInstructions(view.project, trustedCommit(view));
  const loaded = files.filter(({ path, text }) => {
    const { when, paths } = reachOf(path, text);
    return at === undefined || when === "always" || coversAny(paths, at);
  });
  if (loaded.length === 0) return { memories: [], warnings };
  const { sectionsOf } = await import("../../store/instructions/sections.js");
  const said = new Set(listed.map(wordingOf));
  const memories = loaded.flatMap((file) =>
    sectionsOf(file).flatMap((section) => (said.has(wordingOf(section)) ? [] : toListed(file, section))),
  );
  return { memories, warnings };
}

/** The section around a line, as in `AGENTS.md:12`, or with no line the whole file. Undefined for any other id. */
export async function showSection(view: View, id: string): Promise<ShowResult | undefined> {
  const [, path = "", line] = /^(?:\.\/)?(.*?)(?::(\d+)(?:-\d+)?)?$/s.exec(id) ?? [];
  const commit = trustedCommit(view);
  if (!placeOf(path) || !listInstructions(view.project, commit).files.includes(path)) return undefined;
  const { files, warnings } = readInstructions(view.project, commit, [path]);
  const [file] = files;
  const { sectionsOf } = await import("../../store/instructions/sections.js");
  const section = file && sectionsOf(file).find(({ lines }) => Number(line ?? 0) <= lines[1]);
  if (!file || !section) {
    const cause = warnings[0] ?? `The team wrote nothing at ${id} or below it. Search for the section again.`;
    throw new MemrepoError("unknown-section", cause);
  }
  const base = view.base();
  const { when, paths } = reachOf(path, file.text);
  return {
    ...toListed(file, section),
    reviewed: base !== undefined && readInstructions(view.project, base.commit, [path]).files[0]?.text === file.text,
    base: base?.name ?? null,
    supersededBy: [],
    fields: {
      ...(line && { title: section.title, lines: section.lines.join("-") }),
      loads: when === "paths" ? paths : when === "always" ? when : "on request",
    },
    body: line ? section.body : teamText(file.text).text.trim(),
    warnings: view.warnings,
  };
}

function toListed({ path }: InstructionFile, { id, lines, title, summary }: InstructionSection): ListedMemory {
  return {
    id,
    path,
    line: lines[0],
    layer: INSTRUCTIONS,
    type: "",
    status: "active",
    title,
    summary,
    tags: [],
    date: null,
  };
}
