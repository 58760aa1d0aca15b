import type { ConnectOptions, ConnectResult } from "../../index.js";
import { AGENTS } from "../../store/layout.js";
import type { CommandSpec } from "../command.js";
import { MODEL_OFFER } from "../model-offer.js";

export const command: CommandSpec<ConnectOptions, ConnectResult> = {
  summary: "give coding agents this memory: hooks, MCP server and skills",
  writes: true,
  examples: ["memrepo connect claude-code codex", "memrepo connect cursor --local", "memrepo connect codex --remove"],
  declare: (command) =>
    command
      .argument("<host...>", `${AGENTS.join(", ")}, or agents-md for a pointer in AGENTS.md`)
      .option("--local", "for you alone: change no tracked file, and keep the new ones out of git")
      .option("--remove", "undo the connection"),
  run: async ({ args, options, open }) => (await open()).connect(args, options),
  format(result, options) {
    const { files, skipped, trust } = result;
    const steps = trust.flatMap(({ host, steps }) => steps.map((step) => `  ${host}: ${step}`));
    const commit = result.written && !options.local ? ["  Commit these changes to share them with the team."] : [];
    const next = [...steps, ...commit];
    return [
      [
        headline(result, options),
        ...files.map(({ path, change }) => `  ${change} ${path}`),
        ...skipped.map((path) => `  skipped ${path}, which git tracks`),
      ],
      describeCapture(result, options),
      next.length > 0 ? ["Next:", ...next] : [],
    ]
      .filter((lines) => lines.length > 0)
      .map((lines) => lines.join("\n"))
      .join("\n\n");
  },
};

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
