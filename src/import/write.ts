import type { CompiledPolicy } from "../check/validate/compile-policy.js";
import { runFileRules } from "../check/validate/validate.js";
import { fileChange } from "../review/edits/change.js";
import { findObjection } from "../review/gates/checks.js";
import { forbiddenPatterns } from "../safety/redact.js";
import { isDurable, isPrivate, LAYER_FOLDERS, MEMORIES } from "../store/layout.js";
import { draftFields, type Intent } from "../store/memory/draft.js";
import { editFields, editText } from "../store/memory/edit-fields.js";
import { parseMemoryFile, renderMemoryFile } from "../store/memory/file.js";
import { readMarks, splitSource } from "../store/memory/imported.js";
import { listOf } from "../store/memory/memory.js";
import { layerTree } from "../store/memory/read.js";
import type { Root } from "../store/root.js";
import { folderTree } from "../store/tree.js";
import type { FileChange, Plan } from "../store/write/plan.js";
import { isYamlMap } from "../store/yaml/simple.js";
import type { Fields } from "../store/yaml/write.js";
import { localDay } from "../text/dates.js";
import { MemrepoError } from "../text/errors.js";
import { isExcerpt } from "../text/headline.js";
import { count } from "../text/lines.js";
import { asList, ifAny } from "../text/list.js";
import { codeSpan } from "../text/markdown/write.js";
import type { Entry } from "./entry.js";
import { type Linked, nameFinder, relink } from "./links.js";
import type { Report } from "./piece.js";
import type { Newcomer, Reconciled } from "./reconcile.js";

type Rendered = { path: string; bytes: Buffer };

const CHANGE_LOG = `${MEMORIES}/memory_change_log.md`;
const MOST_NAMES = 10;

/** The entries that pass the gates and would pass `validate`. The others are reported. */
export function screenEntries(root: Root, entries: readonly Entry[], policy: CompiledPolicy, report: Report): Entry[] {
  const intent: Intent = {
    origin: "command",
    forbidden: forbiddenPatterns(root.settings["redaction.patterns"]),
    isLayerChosen: true,
    // A command that pipes to a shell is not refused here. It makes its memory a draft.
    rules: { ...policy.rules, "pipe-to-shell": "off" },
  };
  const trials = entries.map((entry, at) =>
    render(root, { id: `trial-${at}`, entry, layer: entry.layer, supersedes: [] }),
  );
  const errors = findErrors(trials, policy);
  return entries.filter(({ draft, source }, at) => {
    const reason = findObjection(draft, intent) ?? errors.get(trials[at]?.path ?? "");
    if (reason) report.skipped.push({ source, reason });
    return reason === undefined;
  });
}

/** The newcomers' files come first, in their order. */
export function planImport(root: Root, reconciled: Reconciled, policy: CompiledPolicy, report: Report): Plan {
  const { newcomers, holders, copies, replaced } = reconciled;
  const findName = nameFinder(holders);
  for (const [{ piece }, { id }] of holders) {
    const successor = newcomers.find((newcomer) => newcomer.id === findName(piece.successor ?? "")?.id);
    if (successor && successor.id !== id) successor.supersedes.push(id);
  }
  const rendered = newcomers.map((newcomer) => {
    const { id, entry } = newcomer;
    if (entry.hazard) report.drafts.push({ id, source: entry.source, reason: `It holds ${entry.hazard}.` });
    return render(root, newcomer, copies.get(newcomer), relink(root, newcomer, findName, report));
  });
  // Each passed alone, but a team's schema may ask more of the links that it has been given since.
  const [error] = findErrors(rendered, policy);
  if (error)
    throw new MemrepoError("refused", `Nothing was imported: ${error[0]} would not pass validation. ${error[1]}`);

  const edits = reconciled.live.flatMap((memory) => {
    const added = copies.get(memory) ?? [];
    const lost = reconciled.lost.flatMap((each) => (each.memory === memory ? JSON.stringify(each.mark) : []));
    if (added.length + lost.length === 0) return [];
    const before = layerTree(root, memory.layer).read(memory.path) ?? Buffer.alloc(0);
    const { source } = memory.fields;
    const takesSources = added.length > 0 && ![source ?? ""].flat().some(isYamlMap);
    const others = listOf(source).filter((old) => !added.some(({ mark }) => mark.file === splitSource(old).file));
    // Without its mark, a section that is changed back counts as changed again.
    const marks = readMarks(memory).filter((mark) => !lost.includes(JSON.stringify(mark)));
    const after = editFields(memory.path, before, {
      status: replaced.has(memory.id) ? "superseded" : undefined,
      source: takesSources ? asList([...others, ...added.map((copy) => copy.source)]) : undefined,
      imported: [...marks, ...added.map(({ mark }) => mark)],
    });
    return fileChange(memory.path, before, after);
  });
  return [
    ...rendered.map(({ path, bytes }) => fileChange(path, undefined, bytes)),
    ...edits,
    ...planLogEntry(root, reconciled, edits.filter(({ place }) => place === "root").length),
  ];
}

function render(root: Root, newcomer: Newcomer, copies: readonly Entry[] = [], linked?: Linked): Rendered {
  const { id, entry, layer, supersedes } = newcomer;
  const { relations = [], ...text } = linked ?? {};
  const all = [entry, ...copies];
  const draft = {
    ...entry.draft,
    ...text,
    layer: isDurable(layer) ? layer : entry.draft.layer,
    source: all.map(({ source }) => source),
    tags: asList(all.flatMap(({ draft }) => draft.tags)),
  };
  const day = entry.piece.day ?? localDay();
  const own: Fields = {
    ...draftFields(draft, id, root.settings.owner),
    layer,
    supersedes,
    status: entry.hazard ? "draft" : (entry.piece.status ?? "active"),
    created: day,
    // A note on a day's work is found by that day.
    ...(layer === "sessions" && { last_reviewed: day }),
    relations: ifAny(relations),
    waive: entry.hazard && { "pipe-to-shell": `As written in ${entry.file.name}` },
    summary_from: isExcerpt(draft.summary, draft.body) ? "body" : undefined,
    imported: all.map(({ mark }) => mark),
  };
  // A source cannot set what memrepo decides, such as a status or a waiver.
  const further = Object.entries(entry.piece.fields ?? {}).filter(
    ([name]) => own[name] === undefined && !["waive", "relations"].includes(name),
  );
  const bytes = renderMemoryFile({ ...own, ...Object.fromEntries(further) }, draft.body);
  return { path: `${LAYER_FOLDERS[layer]}/${id}.md`, bytes };
}

/** Gives one error of the single-file rules for each file that has any. */
function findErrors(files: readonly Rendered[], policy: CompiledPolicy): Map<string, string> {
  const parsed = files.map(({ path, bytes }) => parseMemoryFile(path, bytes));
  const errors = runFileRules(parsed, policy).findings.filter(({ severity }) => severity === "error");
  return new Map(errors.map(({ path, message, rule }) => [path, `${message} (${rule})`]));
}

/** The log is committed, so it tells of shared memories alone. */
function planLogEntry(root: Root, { newcomers, copies, lost }: Reconciled, changed: number): FileChange[] {
  const shared = newcomers.filter(({ layer }) => !isPrivate(layer));
  if (shared.length + changed === 0) return [];
  const marks = [
    ...shared.map(({ entry }) => entry.mark),
    ...[...copies].flatMap(([{ layer }, same]) => (isPrivate(layer) ? [] : same.map(({ mark }) => mark))),
    ...lost.flatMap(({ memory, mark }) => (isPrivate(memory.layer) ? [] : mark)),
  ];
  const files = asList(marks.map(({ file }) => file));
  const more = files.length > MOST_NAMES ? [count(files.length - MOST_NAMES, "more file")] : [];
  const names = [...files.slice(0, MOST_NAMES).map(codeSpan), ...more].join(", ");
  const entry = `- ${localDay()}: Imported ${names}: ${count(shared.length, "shared memory", "shared memories")} added, ${changed} changed.`;
  const before = folderTree(root.dir).read(CHANGE_LOG);
  const after = editText(before ?? Buffer.from("# Change log\n"), (text, lineEnd) => {
    const head = text.trimEnd();
    const endsInList = head.startsWith("- ", head.lastIndexOf("\n") + 1);
    return head + lineEnd.repeat(endsInList ? 1 : 2) + entry + lineEnd;
  });
  return [fileChange(CHANGE_LOG, before, after)];
}
