import { formatBriefOrReceipt, isBriefOrReceipt } from "../../brief/receipt.js";
import type { Receipt } from "../../brief/task.js";
import type { Brief, ExportOptions, ExportResult, ImportOptions, ImportResult } from "../../index.js";
import { EXPORT_TARGETS } from "../../setup/export/marked-files.js";
import { isDurable, isPrivate, LAYERS } from "../../store/layout.js";
import { splitSource } from "../../store/memory/imported.js";
import { count } from "../../text/lines.js";
import { groupBy } from "../../text/list.js";
import { type CommandSpec, withBriefFlags } from "../command.js";

type Remark = { source: string; reason: string };

export const importCommand: CommandSpec<ImportOptions, ImportResult | Brief | Receipt> = {
  summary: "copy instruction files and notes into memories, each with the reach that it had",
  writes: true,
  examples: [
    "memrepo import --dry-run",
    "memrepo import CLAUDE.md .cursor/rules",
    "memrepo import notes --encoding gbk",
    "memrepo import --brief",
  ],
  declare: (command) =>
    withBriefFlags(command)
      .argument("[path...]", "files or folders (default: the project's own instruction and memory files)")
      .option("--encoding <name>", "of the files that are not Unicode, such as gbk or shift_jis"),
  run: async ({ args, options, open }) => (await open()).import(args, options),
  format(result, { dryRun }) {
    if (isBriefOrReceipt(result)) return formatBriefOrReceipt(result);
    const { skipped, proposed, deletable, mended, drafts, gone } = result;
    const unchanged = skipped.filter(({ isUnchanged }) => isUnchanged).length;
    return [
      ...LAYERS.map((layer) => listLayer(result, layer)),
      list(
        'Not in git, so waiting in the inbox ("memrepo inbox")',
        proposed.map(({ id, source, title }) => `${source}  ${id} ${title}`),
      ),
      list("Merged as duplicates", skipped.filter(({ id, isUnchanged }) => id && !isUnchanged).map(withReason)),
      list("Skipped", byReason(skipped.filter(({ id }) => !id)).map(withReason)),
      list("Mended", byReason(mended).map(withReason)),
      list(
        'Drafts, which load once you set "status: active"',
        drafts.map((each) => `${each.id}  ${withReason(each)}`),
      ),
      list(
        'Gone from their source, and kept ("memrepo retire <id>" retires one)',
        gone.map(({ id, source }) => `${source}  ${id}`),
      ),
      unchanged > 0 ? `${count(unchanged, "section")} unchanged since an earlier import.` : "",
      list(
        `${dryRun ? "Would be" : "Now"} whole in memory, so these can be deleted. Only agents with memrepo's hooks or an export then get their rules`,
        deletable,
      ),
      conclude(result, dryRun),
    ]
      .filter(Boolean)
      .join("\n\n");
  },
  hasFailed: (result) => !isBriefOrReceipt(result) && result.sources.length === 0 && result.skipped.length > 0,
};

function withReason({ source, reason }: Remark): string {
  return `${source}  ${reason}`;
}

/** One remark for all the lines of a file that share a reason, such as its dividers. */
function byReason(remarks: readonly Remark[]): Remark[] {
  const joined = new Map<string, Remark>();
  for (const { source, reason } of remarks) {
    const [, file, lines] = /^(.*):([\d-]+)$/.exec(source) ?? [];
    const key = JSON.stringify([file ?? source, lines === undefined, reason]);
    const earlier = joined.get(key);
    joined.set(key, { source: earlier && lines ? `${earlier.source},${lines}` : source, reason });
  }
  return [...joined.values()];
}

function list(heading: string, lines: readonly string[]): string {
  return lines.length === 0 ? "" : [`${heading}:`, ...lines].join("\n  ");
}

/** The memories of a layer, under one line for each file and reach. */
function listLayer({ imported }: ImportResult, name: string): string {
  const groups = groupBy(
    imported.filter(({ layer }) => layer === name),
    (memory) => splitSource(memory.source).file + describeReach(memory),
  );
  const lines = [...groups].flatMap(([heading, memories]) => [
    heading,
    ...memories.map(({ source, id, supersedes }) => {
      const replaces = supersedes.length > 0 ? ` (replaces ${supersedes.join(", ")})` : "";
      return `  ${source.slice(source.lastIndexOf(":") + 1).padEnd(9)} ${id}${replaces}`;
    }),
  ]);
  return list(`To ${name}${isPrivate(name) ? ", private to this clone" : ""}`, lines);
}

function describeReach({ layer, paths, appliesTo, onRequest }: ImportResult["imported"][number]): string {
  if (!isDurable(layer)) return "";
  const withoutPaths = onRequest ? "only on request" : "when a prompt is about it";
  const moment = paths.length > 0 ? `with ${paths.join(" ")}` : withoutPaths;
  return `: loads ${layer === "learnings" ? moment : "in every session"}${appliesTo === "all" ? "" : `, for ${appliesTo}`}`;
}

function conclude({ sources, imported, proposed, tokens, diff }: ImportResult, dryRun: boolean | undefined): string {
  if (sources.length === 0) return 'Found nothing to import. Name a file or a folder: "memrepo import docs/notes.md".';
  if (diff === "" && proposed.length === 0) return "Nothing new to import.";
  if (diff === "") return `${dryRun ? "Dry run: would propose" : "Proposed"} ${count(proposed.length, "candidate")}.`;
  const amount = `${count(imported.length, "memory", "memories")} from ${count(sources.length, "file")}`;
  return [
    dryRun ? `Dry run: would import ${amount}.` : `Imported ${amount}. No source was changed.`,
    `Tokens loaded in every session: ${tokens.before} in always-on files before, ${tokens.after} in Ring 0 after.`,
    dryRun
      ? "Next: run it without --dry-run."
      : 'Next: review the change (git status) and commit it. Your agent can then narrow it: "memrepo import --brief".',
  ].join("\n");
}

export const exportCommand: CommandSpec<ExportOptions, ExportResult> = {
  summary: "write the team's memory as rule files that hosts read without memrepo",
  writes: true,
  examples: ["memrepo export agents-md claude-code", "memrepo export --check", "memrepo export --remove"],
  declare: (command) =>
    command
      .argument("[target...]", `${EXPORT_TARGETS.join(", ")} (default: what was exported before, else agents-md)`)
      .option("--check", "write nothing, and exit with 1 if a file is behind or was edited")
      .option("--force", "overwrite what was edited by hand")
      .option("--remove", "take the export out"),
  run: async ({ args, options, open }) => (await open()).export(args, options),
  format({ targets, files, stale, edits, diff }, { check, dryRun, remove }) {
    if (stale.length === 0)
      return targets.length > 0 && !remove
        ? `The export for ${targets.join(", ")} is up to date.`
        : "Nothing is exported there.";
    if (check)
      return [
        ...edits.map(({ message }) => message),
        ...stale.map((path) => `behind: ${path}`),
        `Run: ${edits[0]?.fix ?? "memrepo export"}`,
      ].join("\n");
    const lines = files.flatMap(({ path, change }) => (change === "unchanged" ? [] : `${change} ${path}`));
    return (dryRun ? [diff, ...lines, "Dry run: nothing was written."] : lines).join("\n");
  },
  hasFailed: ({ stale }, { check }) => check === true && stale.length > 0,
};
