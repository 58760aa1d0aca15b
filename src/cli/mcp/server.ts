import {
  type CallToolResult,
  CLIENT_INFO_META_KEY,
  fromJsonSchema,
  McpServer,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { type Memrepo, MemrepoError } from "../../index.js";
import { AGENTS, type Agent } from "../../store/layout.js";
import { assertUsableSettings, readRoot } from "../../store/root.js";
import { isSwitchedOn } from "../../store/settings/switches.js";
import { HELD_BACK } from "../../store/view.js";
import { explainSystemError } from "../../text/errors.js";
import { packageVersion } from "../../text/package-files.js";
import { toText } from "./answer.js";
import { get } from "./get.js";
import { load, recall } from "./load.js";
import { isAboutPersonal } from "./personal.js";
import { propose } from "./propose.js";
import { search } from "./search.js";
import type { Tool } from "./tool.js";

export const TOOLS: Record<string, Tool<never>> = { load, search, recall, get, propose };

const INSTRUCTIONS = [
  "This project's memory: the rules, decisions and lessons that its team keeps in git.",
  "Call load before a task, and recall or search before answering about earlier work.",
  "Propose only what a later session would need; a person reviews it.",
].join(" ");

/** Serves until standard input closes. The root is looked up on each call, so it may be made or mended meanwhile. */
export function serveMcp(open: () => Promise<Memrepo>): void {
  serveStdio(() => createServer(open), { onerror: ({ message }) => console.error(`memrepo: ${message}`) });
}

function createServer(open: () => Promise<Memrepo>): McpServer {
  const server = new McpServer(
    { name: "memrepo", version: packageVersion() },
    { instructions: INSTRUCTIONS, capabilities: { tools: { listChanged: false } } },
  );
  for (const [name, tool] of Object.entries(TOOLS)) {
    const { description, properties, required, writes } = tool;
    const inputSchema = fromJsonSchema<never>({ type: "object", properties, required, additionalProperties: false });
    const annotations = writes ? { destructiveHint: false, openWorldHint: false } : { readOnlyHint: true };
    server.registerTool(name, { description, inputSchema, annotations }, (input, context) =>
      callTool(tool, input, open, identifyAgent(server, context)),
    );
  }
  return server;
}

/** From protocol 2026-07-28 on, a client names itself in each request; before, once in `initialize`. */
function identifyAgent({ server }: McpServer, { mcpReq }: ServerContext): Agent | undefined {
  const envelope: Record<string, { name?: string } | undefined> = mcpReq.envelope ?? {};
  const name = (envelope[CLIENT_INFO_META_KEY] ?? server.getClientVersion())?.name?.toLowerCase() ?? "";
  return AGENTS.find((agent) => name.includes(agent)) ?? (name.includes("visual studio code") ? "copilot" : undefined);
}

/** A branch chooses its files' names, so they could carry an instruction. */
function withoutBranchNames(warning: string): string {
  return warning.startsWith(HELD_BACK)
    ? "trust is reviewed, so what differs from the base is read as it is there."
    : warning;
}

export async function callTool(
  tool: Tool<never>,
  input: never,
  open: () => Promise<Memrepo>,
  agent: Agent | undefined,
): Promise<CallToolResult> {
  try {
    const memory = await open();
    const root = await readRoot(memory.root);
    assertUsableSettings(root);
    if (!isSwitchedOn(root, "memory", agent)) {
      const names = agent ? `memory.enabled or agents.${agent}.memory` : "memory.enabled";
      throw new MemrepoError("switched-off", `Memory is switched off by ${names}. Only the user should turn it on.`);
    }
    const { text, warnings, isError } = await tool.run(input, { memory, root, agent });
    const shown = warnings.filter((warning) => root.settings["personal.share"] || !isAboutPersonal(warning));
    return {
      content: [{ type: "text", text: toText(text, shown.map(withoutBranchNames)) }],
      ...(isError && { isError }),
    };
  } catch (thrown) {
    const error = explainSystemError(thrown);
    if (!(error instanceof MemrepoError)) console.error(error);
    const cause = error instanceof MemrepoError ? error.message : `A bug in memrepo; please report it. ${error}`;
    return { content: [{ type: "text", text: toText(cause, []) }], isError: true };
  }
}
