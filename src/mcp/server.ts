import {
  type CallToolResult,
  CLIENT_INFO_META_KEY,
  fromJsonSchema,
  McpServer,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { type Memrepo, MemrepoError } from "../index.js";
import { AGENTS, type Agent, PERSONAL } from "../store/layout.js";
import { assertUsableSettings, readRoot } from "../store/root.js";
import { isSwitchedOn } from "../store/settings/definitions.js";
import { HELD_BACK } from "../store/view.js";
import { explainSystemError } from "../text/errors.js";
import { count, shorten } from "../text/lines.js";
import { packageVersion } from "../text/package-files.js";
import { MAX_TEXT_BYTES, TOOLS, type Tool } from "./tools.js";

const MOST_WARNINGS = 4;
const WARNING_LENGTH = 280;
const INSTRUCTIONS = [
  "This project's memory: the rules, decisions and lessons that its team keeps in git.",
  "Call load before a task, and recall or search before answering about earlier work.",
  "Propose only what a later session would need, and call keep only on the user's answer.",
  "To catch up on memory, call brief and answer it, until nothing is due.",
].join(" ");

type Standard = ReturnType<typeof fromJsonSchema<never>>["~standard"];

/** Serves until standard input closes. The root is looked up on each call, so it may be made or mended meanwhile. */
export function serveMcp(open: () => Promise<Memrepo>): void {
  serveStdio(() => createServer(open), { onerror: ({ message }) => console.error(`memrepo: ${message}`) });
}

function createServer(open: () => Promise<Memrepo>): McpServer {
  const server = new McpServer(
    { name: "memrepo", version: packageVersion() },
    { instructions: INSTRUCTIONS, capabilities: { tools: { listChanged: false } } },
  );
  for (const [name, tool] of Object.entries<Tool<never>>(TOOLS)) {
    const { description, properties, accepts, required, writes } = tool;
    const [listed, accepted] = [properties, { ...properties, ...accepts }].map(
      (fields) =>
        fromJsonSchema<never>({ type: "object", properties: fields, required, additionalProperties: false })[
          "~standard"
        ],
    ) as [Standard, Standard];
    const inputSchema = { "~standard": { ...listed, validate: accepted.validate } };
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
    const { text, warnings, isError, isWhole } = await tool.run(input, { memory, root, agent });
    // A warning about a personal file gives away its name, which is made from its words.
    const shown = warnings.filter((warning) => root.settings["personal.share"] || !warning.includes(`${PERSONAL}/`));
    const answer = withWarnings(isWhole ? text : withinCap(text.trimEnd()), shown.map(withoutBranchNames));
    return { content: [{ type: "text", text: answer }], ...(isError && { isError }) };
  } catch (thrown) {
    const error = explainSystemError(thrown);
    if (!(error instanceof MemrepoError)) console.error(error);
    const cause = error instanceof MemrepoError ? error.message : `A bug in memrepo; please report it. ${error}`;
    return { content: [{ type: "text", text: withinCap(cause) }], isError: true };
  }
}

function withWarnings(text: string, warnings: readonly string[]): string {
  const notes = warnings.slice(0, MOST_WARNINGS).map((warning) => `warning: ${shorten(warning, WARNING_LENGTH)}`);
  if (warnings.length > MOST_WARNINGS) notes.push(`And ${count(warnings.length - MOST_WARNINGS, "more warning")}.`);
  return [text, ...notes].join("\n");
}

function withinCap(text: string): string {
  const size = Buffer.byteLength(text);
  if (size <= MAX_TEXT_BYTES) return text;
  const { read, written } = new TextEncoder().encodeInto(text, new Uint8Array(MAX_TEXT_BYTES));
  return `${text.slice(0, read)}\n[Cut: ${size - written} more bytes. Ask for less, or read the file.]`;
}
