import type { ImportOptions, ImportResult } from "../../index.js";
import { isDurable, isPrivate, LAYERS } from "../../store/layout.js";
import { count } from "../../text/lines.js";
import type { CommandSpec } from "../command.js";

type Remark = { source: string; reason: string };

const RESOLUTIONS = { keep: "skipped", replace: "replaced that one", both: "kept both" };

export const command: CommandSpec<ImportOptions, ImportResult> = {
  summary: "split CLAUDE.md, AGENTS.md and other legacy files into memories",
  writes: true,
  examples: [
    "memrepo import --dry-run",
    "memrepo import CLAUDE.md .cursor/rules --on-conflict replace",
    "memrepo import notes --encoding gbk",
  ],
  declare: (command) =>
    command
      .argument("[path...]", "files or folders (default: the project's own instruction and memory files)")
      .option(
        "--on-conflict <choice>",
        "for a statement that contradicts a memory: keep that one (default), replace it, or both",
      )
      .option("--encoding <name>", "of the files that are not Unicode, such as gbk or shift_jis"),
  run: async ({ args, options, open }) => (await open()).import(args, options),
  format(result, { dryRun }) {
    const { skipped, conflicts, mended, drafts, gone } = result;
    const unchanged = skipped.filter(({ isUnchanged }) => isUnchanged).length;
    return [
      ...LAYERS.map((layer) => listLayer(result, layer)),
      list("Merged as duplicates", skipped.filter(({ id, isUnchanged }) => id && !isUnchanged).map(withReason)),
      list("Skipped", byReason(skipped.filter(({ id }) => !id)).map(withReason)),
      list(
        "Conflicts",
        conflicts.map((each) => `${withReason(each)} (${RESOLUTIONS[each.resolution]})`),
      ),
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
      conclude(result, dryRun),
    ]
      .filter(Boolean)
      .join("\n\n");
  },
  hasFailed: ({ sources, skipped }) => sources.length === 0 && skipped.length > 0,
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

function listLayer({ imported }: ImportResult, name: string): string {
  const lines = imported
    .filter(({ layer }) => layer === name)
    .map((memory) => {
      const { source, id, supersedes } = memory;
      const replaces = supersedes.length > 0 ? ` (replaces ${supersedes.join(", ")})` : "";
      return `${source}  ${id}${replaces}${name === "learnings" ? `\n    loads ${whenItLoads(memory)}` : ""}`;
    });
  const remark = isPrivate(name)
    ? ", private to this clone"
    : isDurable(name) && name !== "learnings" && ", loaded in every session";
  return list(`To ${name}${remark || ""}`, lines);
}

function whenItLoads({ paths, commands }: ImportResult["imported"][number]): string {
  const moments = [
    paths.length > 0 && `with ${paths.join(" ")}`,
    commands.length > 0 && `around ${commands.join(", ")}`,
  ];
  return moments.filter(Boolean).join(", and ") || "when a prompt is about it";
}

function conclude({ sources, imported, tokens, diff }: ImportResult, dryRun: boolean | undefined): string {
  if (sources.length === 0) return 'Found nothing to import. Name a file or a folder: "memrepo import docs/notes.md".';
  if (diff === "") return "Nothing new to import.";
  const amount = `${count(imported.length, "memory", "memories")} from ${count(sources.length, "file")}`;
  return [
    dryRun ? `Dry run: would import ${amount}.` : `Imported ${amount}. No source was changed.`,
    `Tokens loaded in every session: ${tokens.before} in always-on files before, ${tokens.after} in Ring 0 after.`,
    dryRun ? "Next: run it without --dry-run." : `Next: review the change (git status) and commit it.`,
  ].join("\n");
}
