import { type SetupOptions, type SetupResult, setupMemory } from "../../index.js";
import { AGENTS } from "../../store/layout.js";
import { count } from "../../text/lines.js";
import type { CommandSpec } from "../command.js";

const MOST_NAMED = 5;

export const command: CommandSpec<SetupOptions, SetupResult> = {
  summary: "make the memory folder and connect your agents; run it again to upgrade",
  writes: true,
  examples: ["memrepo setup", "memrepo setup claude-code codex"],
  declare: (command) =>
    command.argument("[hosts...]", `${AGENTS.join(", ")} (default: those that the project or the PATH shows)`),
  run: ({ args, options }) => setupMemory(args, options),
  format: (result, { dryRun }) =>
    [describeChanges(result, dryRun), describeFindings(result), describeNextSteps(result)]
      .filter((lines) => lines.length > 0)
      .map((lines) => lines.join("\n"))
      .join("\n\n"),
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

function describeFindings({ instructionFiles: files, sessions, otherHosts }: SetupResult): string[] {
  const topFirst = files.toSorted((one, other) => one.split("/").length - other.split("/").length);
  const names = topFirst.slice(0, MOST_NAMED).join(", ") + (files.length > MOST_NAMED ? ", …" : "");
  const past = sessions.map(({ host, count: number }) => `${count(number, "past session")} of ${host}`);
  const others = `${otherHosts.join(", ")}, not connected. To connect: memrepo setup ${otherHosts.join(" ")}`;
  return [
    "Found:",
    files.length > 0
      ? `  ${count(files.length, "instruction file")}, left unchanged and read in place: ${names}`
      : "  no instruction file in git",
    `  ${past.join(", ") || "no past session of this project"}`,
    ...(otherHosts.length > 0 ? [`  ${others}`] : []),
  ];
}

function describeNextSteps({ hosts, written, trust, prompt }: SetupResult): string[] {
  if (hosts.length === 0) return [`No agent host was found. Name yours: memrepo setup <${AGENTS.join("|")}>`];
  const steps = trust.flatMap(({ host, steps }) => steps.map((step) => `  ${host}: ${step}`));
  return [
    ...(written ? ["Next:", "  Commit these files to share them with the team.", ...steps, ""] : []),
    "For a first set of lessons, tell your agent:",
    `  ${prompt}`,
  ];
}
