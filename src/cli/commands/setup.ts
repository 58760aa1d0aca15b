import {
  type ConfigOptions,
  type ConfigResult,
  type ConnectOptions,
  type ConnectResult,
  type ConnectUserResult,
  connectUser,
  type EjectResult,
  type InitOptions,
  type InitResult,
  initMemory,
  type SetupOptions,
  type SetupResult,
  setupMemory,
} from "../../index.js";
import type { SettingEntry } from "../../setup/config.js";
import { describeMention } from "../../store/cite/stale-notes.js";
import { AGENTS, PERSONAL, SIDECAR } from "../../store/layout.js";
import { count, oneLine } from "../../text/lines.js";
import { type CommandSpec, MODEL_OFFER } from "../command.js";

const MOST_NAMED = 5;

export const setupCommand: CommandSpec<SetupOptions, SetupResult> = {
  summary: "make the memory folder and connect your agents; run it again to upgrade",
  writes: true,
  examples: ["memrepo setup", "memrepo setup claude-code codex"],
  declare: (command) =>
    command.argument("[hosts...]", `${AGENTS.join(", ")} (default: those that the project or the PATH shows)`),
  run: ({ args, options }) => setupMemory(args, options),
  format: (result, { dryRun }) =>
    paragraphs(describeChanges(result, dryRun), describeFindings(result), describeNextSteps(result)),
};

function describeChanges({ hosts, files, capture }: SetupResult, dryRun: boolean | undefined): string[] {
  const whom = hosts.length > 0 ? ` for ${hosts.join(", ")}` : "";
  if (files.length === 0) return [`memrepo is up to date${whom}.`];
  const captures = `Sessions are stored privately, to learn from. To opt out: memrepo config set capture.enabled false --local`;
  return [
    `${dryRun ? "Would set" : "Set"} up memrepo${whom}:`,
    ...files.map(({ path, change }) => `  ${change} ${path}`),
    ...(capture === "turned-on" ? [captures] : []),
  ];
}

function describeFindings({
  instructionFiles: files,
  staleMentions: stale,
  sessions,
  otherHosts,
}: SetupResult): string[] {
  const topFirst = files.toSorted((one, other) => one.split("/").length - other.split("/").length);
  const names = topFirst.slice(0, MOST_NAMED).join(", ") + (files.length > MOST_NAMED ? ", …" : "");
  const past = sessions.map(({ host, count: number }) => `${count(number, "past session")} of ${host}`);
  const others = `${otherHosts.join(", ")}, not connected. To connect: memrepo setup ${otherHosts.join(" ")}`;
  return [
    "Found:",
    files.length > 0
      ? `  ${count(files.length, "instruction file")}, left unchanged and read in place: ${names}`
      : "  no instruction file in git",
    ...(stale.length > 0 ? [`  ${count(stale.length, "stale mention")}, which memrepo validate lists:`] : []),
    ...stale.slice(0, MOST_NAMED).map((one) => `    ${oneLine(one.file)}:${one.line}: ${describeMention(one)}`),
    `  ${past.join(", ") || "no past session of this project"}`,
    ...(otherHosts.length > 0 ? [`  ${others}`] : []),
  ];
}

function describeNextSteps({ hosts, written, trust, prompt }: SetupResult): string[] {
  if (hosts.length === 0) return [`No agent host was found. Name yours: memrepo setup <${AGENTS.join("|")}>`];
  return [
    ...(written ? ["Next:", "  Commit these files to share them with the team.", ...listTrustSteps(trust), ""] : []),
    "For a first set of lessons, tell your agent:",
    `  ${prompt}`,
  ];
}

export const initCommand: CommandSpec<InitOptions, InitResult> = {
  summary: "make a memory root; never overwrites",
  writes: true,
  examples: ["memrepo init", "memrepo init docs/memory --profile minimal", "memrepo init --ci"],
  declare: (command) =>
    command
      .argument("[folder]", "the root (default: .agent-memory at the top of the project)")
      .option("--profile <name>", "minimal, or full with the private sidecar (default: full)")
      .option("--ci", "add a GitHub workflow that checks the root, with a copy of this memrepo")
      .option("--ci-source <owner/repo@commit>", "the same, but take memrepo from that commit"),
  run: ({ args, options }) => initMemory(args[0], options),
  format({ root, profile, created, kept, ci, next }, { dryRun }) {
    const files = `${count(created.length, "file")} in ${root} (profile ${profile})`;
    if (dryRun) return [`Would create ${files}:`, ...indent(created), ...formatCi(ci, "Would create")].join("\n");
    const outcome = created.length > 0 ? `Created ${files}.` : `${root} is ${ci ? "there" : "complete"} already.`;
    const untouched = kept.length > 0 ? ` Left ${count(kept.length, "existing file")} unchanged.` : "";
    return [outcome + untouched, ...formatCi(ci, "Created"), "", "Next:", ...indent(next)].join("\n");
  },
};

function formatCi(ci: InitResult["ci"], verb: string): string[] {
  if (!ci) return [];
  return [
    ...(ci.created.length > 0 ? ["", `${verb} for CI:`, ...indent(ci.created)] : []),
    ...(ci.kept.length > 0 ? ["", "Left unchanged:", ...indent(ci.kept)] : []),
    "",
    "To have these reviewed by their owners, add to .github/CODEOWNERS, with your team for @OWNER:",
    ...indent(ci.codeowners),
  ];
}

function indent(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}

export const connectCommand: CommandSpec<ConnectOptions & { user?: boolean }, ConnectResult | ConnectUserResult> = {
  summary: "give coding agents this memory: hooks, MCP server and skills",
  writes: true,
  examples: ["memrepo connect claude-code codex", "memrepo connect cursor --local", "memrepo connect codex --remove"],
  declare: (command) =>
    command
      .argument("<host...>", `${AGENTS.join(", ")}, or agents-md for a pointer in AGENTS.md`)
      .option("--local", "for you alone: change no tracked file, and keep the new ones out of git")
      .option("--user", "for you in every project: register a plugin with the host, and change no project")
      .option("--remove", "undo the connection"),
  run: async ({ args, options: { user, ...options }, open }) =>
    user ? connectUser(args, options) : (await open()).connect(args, options),
  hasFailed: (result) => "plugins" in result && result.plugins.some(({ failure }) => failure),
  format(result, options) {
    if ("plugins" in result) return paragraphs(...result.plugins.map((plugin) => describePlugin(plugin, options)));
    const { files, skipped, trust } = result;
    const commit = result.written && !options.local ? ["  Commit these changes to share them with the team."] : [];
    const next = [...listTrustSteps(trust), ...commit];
    return paragraphs(
      [
        headline(result, options),
        ...files.map(({ path, change }) => `  ${change} ${path}`),
        ...skipped.map((path) => `  skipped ${path}, which git tracks`),
      ],
      describeCapture(result, options),
      next.length > 0 ? ["Next:", ...next] : [],
    );
  },
};

function describePlugin(plugin: ConnectUserResult["plugins"][number], { remove, dryRun }: ConnectOptions): string[] {
  const { host, commands, failure } = plugin;
  const verb = remove ? "disconnect" : "connect";
  if (failure) return [`Could not ${verb} ${host}: ${failure}`];
  const outcome = dryRun ? `Would ${verb}` : remove ? "Disconnected" : "Connected";
  const approval = host === "codex" && !remove ? ["Approve each hook with /hooks. Until then Codex skips them."] : [];
  return [`${outcome} ${host} in all your projects, with:`, ...indent(commands), ...approval];
}

function headline({ hosts: names, files, skipped }: ConnectResult, { remove, dryRun }: ConnectOptions): string {
  const hosts = names.join(", ");
  if (skipped.length > 0) {
    return `${dryRun ? "Would not" : "Could not"} fully ${remove ? "disconnect" : "connect"} ${hosts}:`;
  }
  if (files.length === 0) return `Nothing to ${remove ? "remove" : "change"} for ${hosts}.`;
  if (dryRun) return `Would ${remove ? "disconnect" : "connect"} ${hosts}:`;
  return `${remove ? "Disconnected" : "Connected"} ${hosts}:`;
}

function describeCapture({ capture, hasModel }: ConnectResult, { local, dryRun }: ConnectOptions): string[] {
  const set = (value: boolean): string => `memrepo config set capture.enabled ${value} --local`;
  if (capture === undefined) return [];
  if (capture === "off") return ["Capture stays off, as the settings say.", `To turn it on for yourself: ${set(true)}`];
  const state =
    capture === "on" ? "is on" : `${dryRun ? "would be" : "is now"} on for ${local ? "you" : "this project"}`;
  return [
    `Capture ${state}: sessions are stored privately, and their lessons wait in your inbox.`,
    `To turn it off for yourself: ${set(false)}`,
    ...(hasModel ? [] : [MODEL_OFFER]),
  ];
}

export const ejectCommand: CommandSpec<{ dryRun?: boolean }, EjectResult> = {
  summary: "leave memrepo: give each team rule back to its instruction file, and take every hook out",
  writes: true,
  examples: ["memrepo eject --dry-run"],
  run: async ({ options, open }) => (await open()).eject(options),
  format: ({ files, privateDir }, { dryRun }) =>
    [
      ...files.map(({ path, change }) => `${change} ${path}`),
      dryRun
        ? "Dry run: nothing was written."
        : "Your agents now read plain files. The memory folder, and any workflow that checks it, are yours to delete.",
      `Your private evidence, inbox and personal memory stay in ${privateDir}, under ${SIDECAR}/ and ${PERSONAL}/.`,
    ].join("\n"),
};

function showValue({ value }: SettingEntry): string {
  return Array.isArray(value) ? JSON.stringify(value) : String(value);
}

export const configCommand: CommandSpec<ConfigOptions, ConfigResult> = {
  summary: "get, set or list settings",
  writes: true,
  examples: ["memrepo config list", "memrepo config set budget.ring0 1500", "memrepo config set --user owner payments"],
  declare: (command) =>
    command
      .argument("<action>", "get, set or list")
      .argument("[key]")
      .argument("[value...]", "several values make a list")
      .option("--user", "set it in your own config, for every project")
      .option("--local", "set it in your own config, for this project alone"),
  run: async ({ args: [action = "", key, ...values], options, open }) =>
    (await open()).config(action as "get" | "set" | "list", key, values.length > 1 ? values : values[0], options),
  format({ settings, key, file, written }) {
    const [entry] = settings;
    if (entry && file) return `${written ? "Set" : "Would set"} ${key} to ${showValue(entry)} in ${file}`;
    if (entry && key) return `${showValue(entry)}\n`;
    const describe = (item: SettingEntry): string =>
      `${`${item.key} = ${showValue(item)}`.padEnd(30)} ${item.source.padEnd(8)} ${item.description}`;
    return settings.map(describe).join("\n");
  },
};

function listTrustSteps(trust: ConnectResult["trust"]): string[] {
  return trust.flatMap(({ host, steps }) => steps.map((step) => `  ${host}: ${step}`));
}

function paragraphs(...blocks: string[][]): string {
  return blocks.flatMap((lines) => lines.join("\n") || []).join("\n\n");
}
