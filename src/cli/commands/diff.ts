import { Option } from "commander";
import type { DiffEntry } from "../../check/diff/memories.js";
import { formatHistory } from "../../check/guards/history.js";
import type { DiffOptions, DiffResult } from "../../index.js";
import { describeMention } from "../../store/cite/stale-notes.js";
import { count, oneLine } from "../../text/lines.js";
import { codeSpan, escapeMarkdown } from "../../text/markdown/write.js";
import type { CommandSpec } from "../command.js";

/** How each part is written. Whatever comes from the repository goes through `text`, `code` or `patch`. */
interface Style {
  heading(title: string, level: number): string;
  text(text: string): string;
  code(text: string): string;
  patch(diff: string): string;
}

const STYLES = {
  text: {
    heading: (title) => title,
    text: oneLine,
    code: oneLine,
    patch: (diff) => diff.trimEnd().replace(/^/gm, "  "),
  },
  markdown: {
    heading: (title, level) => `${"#".repeat(level)} ${title}\n`,
    text: escapeMarkdown,
    code: codeSpan,
    patch(diff) {
      const fence = "`".repeat(Math.max(2, ...(diff.match(/`+/g) ?? []).map((run) => run.length)) + 1);
      return `${fence}diff\n${diff.trimEnd()}\n${fence}`;
    },
  },
} satisfies Record<string, Style>;

function formatDiff(result: DiffResult, { heading, text, code, patch }: Style): string {
  const { added, changed, retired, stale, unmatched, evicted, ringZero, governing, recall } = result;
  const line = (entry: DiffEntry, remark = ""): string =>
    `- [${text(audience(entry))}] ${text(entry.summary)} (${code(entry.id)})${remark && `\n  - ${remark}`}`;
  const ids = (list: string[]): string => list.map(code).join(", ");
  const failed = recall.filter(({ ok }) => !ok);

  const sections: Array<[string, string[]]> = [
    ["Recall checks that fail", failed.map(({ task, missing }) => `- "${text(task)}" does not load ${ids(missing)}`)],
    ["Added", added.map((entry) => line(entry, entry.reach && `loads: ${text(entry.reach)}`))],
    [
      "Changed",
      changed.map((entry) => {
        const { before, fields } = entry;
        const wasFor = audience(before) === audience(entry) ? "" : `; was for ${text(audience(before))}`;
        const said = before.summary === entry.summary ? "" : `; said: ${text(before.summary)}`;
        return line(entry, `changed: ${text(fields.join(", "))}${wasFor}${said}`);
      }),
    ],
    [
      "Retired",
      retired.map((entry) =>
        line(entry, entry.supersededBy.length > 0 ? `superseded by ${ids(entry.supersededBy)}` : text(entry.reason)),
      ),
    ],
    ["New or changed guards", result.guards.map((guard) => formatHistory(guard, code))],
    [
      "Instruction files and memory differ",
      result.drift.map(({ message, fix }) => `- ${text(message)} Run ${code(fix)}.`),
    ],
    [
      "Beyond Ring 0's budget",
      evicted.map((entry) => line(entry, `comes after the first reply for ${entry.evictedFor.join(", ")}`)),
    ],
    [
      "Cited code changed: revalidate, retire or move",
      stale.map((entry) =>
        line(
          entry,
          entry.cites.map(({ cite, state, to }) => `${code(cite)} is ${to ? `now ${code(to)}` : state}`).join("; "),
        ),
      ),
    ],
    [
      "Lines that this branch makes stale",
      result.staleMentions.map((one) => `- ${code(`${one.file}:${one.line}`)}: ${describeMention(one, code)}`),
    ],
    [
      "Paths that match no file",
      unmatched.map(
        ({ id, glob, instead }) => `- ${code(glob)} in ${code(id)}${instead ? `: write ${code(instead)}` : ""}`,
      ),
    ],
    ["Settings, policy and map", governing.map(({ diff }) => patch(diff))],
  ];
  const filled = sections.filter(([, lines]) => lines.length > 0);
  const sizes = ringZero.map(({ agent, before, after, budget }) => {
    const tokens = `${change(before.tokens, after.tokens)} of ${budget.tokens} tokens`;
    return `- ${agent === "all" ? "every agent" : agent}: ${tokens}, ${change(before.bytes, after.bytes)} of ${budget.bytes} bytes`;
  });
  return [
    heading(`What agents are told, against ${text(result.base)}`, 2).trimEnd(),
    ...(filled.length === 0 ? ["Nothing changes."] : []),
    ...[...filled, ["Size of Ring 0", sizes] as const].map(([title, lines]) =>
      [heading(title, 3), ...lines].join("\n"),
    ),
    ...(recall.length > 0
      ? [`${recall.length - failed.length} of ${count(recall.length, "recall check")} passed.`]
      : []),
  ].join("\n\n");
}

function audience({ ring, agents }: DiffEntry): string {
  return ring === null ? "draft" : `Ring ${ring}, ${agents.includes("all") ? "every agent" : agents.join(" and ")}`;
}

function change(before: number, after: number): string {
  return before === after ? String(after) : `${before} → ${after}`;
}

export const diffCommand: CommandSpec<DiffOptions & { format: keyof typeof STYLES | "json" }, DiffResult> = {
  summary: "show what this branch changes in what agents are told",
  examples: ["memrepo diff", 'memrepo diff --base origin/main --format markdown >> "$GITHUB_STEP_SUMMARY"'],
  declare: (command) =>
    command
      .option("--base <ref>", "default: the reviewed branch")
      .addOption(new Option("--format <format>").choices(["text", "json", "markdown"]).default("text")),
  run: async ({ options, open }) => (await open()).diff(options),
  format: (result, { format }) =>
    format === "json" ? JSON.stringify(result, undefined, 2) : formatDiff(result, STYLES[format]),
  hasFailed: ({ ok }) => !ok,
};
