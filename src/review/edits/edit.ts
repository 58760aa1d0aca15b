import { isDeepStrictEqual } from "node:util";
import { forbiddenPatterns } from "../../safety/redact.js";
import { isPrivate } from "../../store/layout.js";
import { type Draft, draftFields, type Intent } from "../../store/memory/draft.js";
import { editFields, removeFields, withBody } from "../../store/memory/edit-fields.js";
import { ENTITY, readDetails } from "../../store/memory/entity.js";
import { parseMemoryFile } from "../../store/memory/file.js";
import { hasGuessedPaths } from "../../store/memory/imported.js";
import { activeMemories, listOf, type Memory } from "../../store/memory/memory.js";
import { findMemory, layerTree } from "../../store/memory/read.js";
import { misplacedPath, type Root } from "../../store/root.js";
import { readPolicy } from "../../store/settings/policy.js";
import type { Fields } from "../../store/yaml/write.js";
import { asList, ifAny } from "../../text/list.js";
import type { AddResult } from "../add/add.js";
import { findObjection } from "../gates/checks.js";
import { Duplicates } from "../gates/duplicates.js";
import { changeMemory, fileChange, type PlannedEdit, type Subject } from "./change.js";
import { planMove, toDraft } from "./move.js";
import { type EditOptions, reword } from "./reword.js";

type Judged = Pick<AddResult, "decision" | "target" | "similar"> & { notes: string[] };

/** Changes a memory in place. Its id stays, and so does every byte that the edit does not concern. */
export async function edit(root: Root, id: string, options: EditOptions): Promise<AddResult> {
  const { notes, ...result } = await changeMemory(root, id, options.dryRun, (one) => planEdit(root, one, options));
  if (result.reasons.length === 0) return { ...result, reasons: notes };
  return { ...result, decision: result.decision === "conflict" ? "conflict" : "discard" };
}

function planEdit(root: Root, { memory, bytes, all }: Subject, options: EditOptions): PlannedEdit<Judged> {
  const { path, layer, commands, guard, fields } = memory;
  const evidence = ifAny(listOf(fields.evidence)) ?? ["Stated by its author"];
  const old = { ...toDraft(memory, layer, undefined), commands, guard, evidence, details: readDetails(fields) };
  const { draft, reasons, holdsRemoved } = reword(root, old, "", options);
  // A memory of the team's is compared with, and replaces, no private one.
  const others = all.filter((other) => other !== memory && isPrivate(other.layer) === isPrivate(layer));
  const wanted = asList(options.supersedes);
  const named = wanted.filter((id) => !memory.supersedes.includes(id));
  const replaced = named.map((id) => findMemory({ memories: others, problems: [] }, id));
  const intent: Intent = {
    origin: "command",
    isLayerChosen: true,
    typed: options.summary,
    forbidden: forbiddenPatterns(root.settings["redaction.patterns"]),
    rules: readPolicy(root).rules,
  };
  const isReworded = draft.type === ENTITY ? draft.title !== old.title : draft.summary !== old.summary;
  const rivals = isReworded || replaced.length > 0 ? others : [];
  const verdict = new Duplicates(rivals, [], () => false).decide(activeMemories(rivals), draft, intent, replaced);
  const isRepeat = verdict.decision === "revalidate" || verdict.decision === "merge";
  const clash = isRepeat
    ? [`${verdict.target?.id} says this already. Name it in --supersedes, or retire this one.`]
    : verdict.decision === "conflict"
      ? verdict.reasons
      : [];

  const supersedes =
    options.supersedes === undefined
      ? undefined
      : [...memory.supersedes.filter((id) => wanted.includes(id)), ...replaced.map(({ id }) => id)];
  const isConfirmed = hasGuessedPaths(memory) && (options.path !== undefined || options.command !== undefined);
  const after = editFields(path, rewrite(path, isConfirmed ? removeFields(bytes, ["placed_by"]) : bytes, old, draft), {
    supersedes,
  });
  const edited = { memory: parseMemoryFile(path, after).memory as Memory, bytes: after, all };
  const isMoved = options.layer !== undefined && options.layer !== layer;
  const placed =
    isMoved || options.appliesTo !== undefined
      ? planMove(root, edited, options.layer ?? layer, options.appliesTo)
      : { plan: [fileChange(path, bytes, after)], path, reasons: [], warnings: [] };
  const retired = replaced.map((one) => {
    const before = layerTree(root, one.layer).read(one.path) as Buffer;
    return fileChange(one.path, before, editFields(one.path, before, { status: "superseded" }));
  });
  // Where it lies, and for whom, is for the move to judge.
  const objection = findObjection({ ...draft, layer: isPrivate(layer) ? "personal" : "learnings" }, intent);
  const idWarning = `Its id and file name keep words that you took out. If they must go, delete ${path} and add it anew.`;
  return {
    plan: [...placed.plan.map((change) => (change.path === path ? { ...change, before: bytes } : change)), ...retired],
    path: placed.path,
    details: {
      decision: clash.length > 0 ? "conflict" : "merge",
      target: verdict.target?.id ?? memory.id,
      similar: verdict.similar ?? [],
      notes: verdict.reasons,
    },
    reasons: asList([objection ?? "", ...reasons, ...clash, ...(placed.reasons ?? [])]),
    warnings: [
      ...(placed.warnings ?? []),
      ...(holdsRemoved(memory.id) ? [idWarning] : []),
      ...(options.path === undefined ? [] : draft.paths.flatMap((glob) => misplacedPath(root, glob))),
    ],
  };
}

const REWRITTEN = ["title", "summary", "evidence", "tags", "paths", "commands", "guard", "aliases", "attributes"];

function rewrite(path: string, bytes: Buffer, old: Draft, draft: Draft): Buffer {
  const [before, after] = [old, draft].map((each) => draftFields(each, "", "")) as [Fields, Fields];
  // Readers mend a title or a body that an earlier edit by hand left behind, so the file's may differ from `old`'s.
  const isReworded = draft.summary !== old.summary;
  const changed = REWRITTEN.filter(
    (name) => !isDeepStrictEqual(before[name], after[name]) || (isReworded && name === "title"),
  );
  const cleared = removeFields(
    bytes,
    changed.filter((name) => after[name] === undefined),
  );
  const edited = editFields(path, cleared, Object.fromEntries(changed.map((name) => [name, after[name]])));
  return withBody(edited, isReworded || draft.body !== old.body ? draft.body : undefined);
}
