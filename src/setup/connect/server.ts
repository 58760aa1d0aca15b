import { parse, TomlError } from "smol-toml";
import { appendBlock, cutBlock, putBlock } from "../../text/marked-block.js";
import { isOurCommand, serverCommand } from "./commands.js";
import { type ConnectPlan, type HostNeed, unusableSettings } from "./draft.js";
import { editJson } from "./json-settings.js";

const ENTRY = ["mcpServers", "memrepo"];
const TABLE = /^\[mcp_servers\.memrepo\]\r?\ncommand = "sh"\r?\nargs = \[.*\]$/m;

/** The MCP server's entry. One of the same name that the user wrote is left alone. */
export function serverPart(path: string, server: object | undefined): HostNeed {
  if (path.endsWith(".toml")) {
    return { kind: "server", path, add: (draft) => addTable(draft, path), remove: (draft) => removeTable(draft, path) };
  }
  const add = (draft: ConnectPlan): void =>
    editJson(draft, path, (settings) => {
      const launch = serverCommand(draft.root);
      if (settings.get(ENTRY) === undefined) settings.set(ENTRY, { ...server, ...launch });
      else if (isOurCommand(settings.get([...ENTRY, "args"]))) settings.set([...ENTRY, "args"], launch.args);
      else warnOfOwnEntry(draft, path);
    });
  const remove = (draft: ConnectPlan): void =>
    editJson(draft, path, (settings) => {
      if (isOurCommand(settings.get([...ENTRY, "args"]))) settings.remove(ENTRY);
    });
  return { kind: "server", path, add, remove };
}

function addTable(draft: ConnectPlan, path: string): void {
  draft.edit(path, (text) => {
    const { command, args } = serverCommand(draft.root);
    const lines = ["[mcp_servers.memrepo]", `command = "${command}"`, `args = ${JSON.stringify(args)}`];
    if (readEntry(text, path) === undefined) {
      const extended = appendBlock(text, lines);
      readEntry(extended, path, "mcp_servers cannot take one more table; write each server as [mcp_servers.name]");
      return extended;
    }
    if (isOurCommand(TABLE.exec(text))) return putBlock(text, TABLE, lines);
    warnOfOwnEntry(draft, path);
    return text;
  });
}

function removeTable(draft: ConnectPlan, path: string): void {
  draft.edit(path, (text) => {
    const entry = readEntry(text, path);
    if (!entry || !isOurCommand(entry.args)) return text;
    // Keys that the user added would fall into the table above.
    if (TABLE.test(text) && Object.keys(entry).length === 2) return cutBlock(text, TABLE);
    draft.warnings.add(`[mcp_servers.memrepo] in ${path} was edited, so it stays. Delete it by hand.`);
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

function warnOfOwnEntry(draft: ConnectPlan, path: string): void {
  draft.warnings.add(`${path} has its own MCP server named memrepo, which was left as it is.`);
}
