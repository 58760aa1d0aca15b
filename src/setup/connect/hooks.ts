import { parse, TomlError } from "smol-toml";
import type { Connection } from "../../hosts/host.js";
import type { Root } from "../../store/root.js";
import { appendBlock, cutBlock, putBlock } from "../../text/marked-block.js";
import { readPackageFile } from "../../text/package-files.js";
import { hookArguments, isOurCommand, serverCommand, toCommandLine } from "./commands.js";
import { editJson, type JsonPath, type JsonSettings } from "./json-settings.js";
import { type ConnectPlan, unusableSettings } from "./plan.js";

export function addHooks(plan: ConnectPlan, path: string, { events, handler, layout }: Connection): void {
  const versionKey = `${path}#version`;
  editJson(plan, path, (settings) => {
    if (holdsOnlyVersion(settings)) plan.receipt.wasEmpty[versionKey] = "";
    if (layout === "flat" && settings.get(["version"]) === undefined) {
      settings.set(["version"], 1);
      plan.receipt.added.push(versionKey);
    }
    const command = toCommandLine(hookArguments(plan.root));
    for (const [event, { matcher, ...timeout }] of Object.entries(events)) {
      const present = findOurHook(settings, event);
      const hook = { ...handler, command, ...timeout };
      if (present) settings.set([...present, "command"], command);
      else settings.push(["hooks", event], layout === "flat" ? { ...hook, matcher } : { matcher, hooks: [hook] });
    }
  });
}

export function removeHooks(plan: ConnectPlan, path: string): void {
  const versionKey = `${path}#version`;
  editJson(plan, path, (settings) => {
    const before = settings.text;
    for (const event of Object.keys(settings.get(["hooks"]) ?? {}).reverse()) {
      for (let hook = findOurHook(settings, event); hook; hook = findOurHook(settings, event)) {
        const isAloneInGroup = hook.length > 3 && listAt(settings, hook.slice(0, -1)).length === 1;
        settings.remove(isAloneInGroup ? hook.slice(0, 3) : hook);
      }
    }
    const { receipt } = plan;
    // The version may be ours with no note of it, as when --local made the file and the team took it over.
    const isLeftOver = settings.text !== before && holdsOnlyVersion(settings) && !(versionKey in receipt.wasEmpty);
    if (isLeftOver || receipt.added.includes(versionKey)) settings.remove(["version"]);
    delete receipt.wasEmpty[versionKey];
    receipt.added = receipt.added.filter((key) => key !== versionKey);
  });
}

function holdsOnlyVersion(settings: JsonSettings): boolean {
  return Object.keys(settings.get([]) ?? {}).join() === "version";
}

function findOurHook(settings: JsonSettings, event: string): JsonPath | undefined {
  const itemsOf = (path: JsonPath): JsonPath[] => listAt(settings, path).map((_, index) => [...path, index]);
  return itemsOf(["hooks", event])
    .flatMap((entry) => [entry, ...itemsOf([...entry, "hooks"])])
    .find((hook) => isOurCommand(settings.get([...hook, "command"])));
}

function listAt(settings: JsonSettings, path: JsonPath): unknown[] {
  const value = settings.get(path);
  return Array.isArray(value) ? value : [];
}

/** A host's plugin script. A file of that name that the user wrote is left alone. */
export function setPlugin(plan: ConnectPlan, path: string, isWanted = false): void {
  plan.edit(path, (text, lineEnd) => {
    if (text === "" || isOurCommand(text)) return isWanted ? renderPlugin(plan.root).replaceAll("\n", lineEnd) : "";
    plan.warnings.add(`${path} is not what connect writes, so it was left as it is.`);
    return text;
  });
}

function renderPlugin(root: Root): string {
  const { command, args } = serverCommand(root);
  return readPackageFile("templates/opencode-plugin.js")
    .replace('["{{hook}}"]', () => JSON.stringify(hookArguments(root)))
    .replace('["{{server}}"]', () => JSON.stringify([command, ...args]));
}

const ENTRY = ["mcpServers", "memrepo"];
const TABLE = /^\[mcp_servers\.memrepo\]\r?\ncommand = "sh"\r?\nargs = \[.*\]$/m;

/** The MCP server's entry. One of the same name that the user wrote is left alone. */
export function addServer(plan: ConnectPlan, path: string, server: object | undefined): void {
  if (path.endsWith(".toml")) addTable(plan, path);
  else
    editJson(plan, path, (settings) => {
      const launch = serverCommand(plan.root);
      if (settings.get(ENTRY) === undefined) settings.set(ENTRY, { ...server, ...launch });
      else if (isOurCommand(settings.get([...ENTRY, "args"]))) settings.set([...ENTRY, "args"], launch.args);
      else warnOfOwnEntry(plan, path);
    });
}

export function removeServer(plan: ConnectPlan, path: string): void {
  if (path.endsWith(".toml")) removeTable(plan, path);
  else
    editJson(plan, path, (settings) => {
      if (isOurCommand(settings.get([...ENTRY, "args"]))) settings.remove(ENTRY);
    });
}

function addTable(plan: ConnectPlan, path: string): void {
  plan.edit(path, (text) => {
    const { command, args } = serverCommand(plan.root);
    const lines = ["[mcp_servers.memrepo]", `command = "${command}"`, `args = ${JSON.stringify(args)}`];
    if (readEntry(text, path) === undefined) {
      const extended = appendBlock(text, lines);
      readEntry(extended, path, "mcp_servers cannot take one more table; write each server as [mcp_servers.name]");
      return extended;
    }
    if (isOurCommand(TABLE.exec(text))) return putBlock(text, TABLE, lines);
    warnOfOwnEntry(plan, path);
    return text;
  });
}

function removeTable(plan: ConnectPlan, path: string): void {
  plan.edit(path, (text) => {
    const entry = readEntry(text, path);
    if (!entry || !isOurCommand(entry.args)) return text;
    // Keys that the user added would fall into the table above.
    if (TABLE.test(text) && Object.keys(entry).length === 2) return cutBlock(text, TABLE);
    plan.warnings.add(`[mcp_servers.memrepo] in ${path} was edited, so it stays. Delete it by hand.`);
    return text;
  });
}

function readEntry(text: string, path: string, cause = "This is not valid TOML"): { args?: unknown } | undefined {
  try {
    return (parse(text, { integersAsBigInt: "asNeeded" }).mcp_servers as { memrepo?: object } | undefined)?.memrepo;
  } catch (error) {
    throw error instanceof TomlError ? unusableSettings(`${path}:${error.line}`, cause) : error;
  }
}

function warnOfOwnEntry(plan: ConnectPlan, path: string): void {
  plan.warnings.add(`${path} has its own MCP server named memrepo, which was left as it is.`);
}
