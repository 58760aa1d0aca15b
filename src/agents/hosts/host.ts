import type { TranscriptFormat } from "../../learn/capture/formats/format.js";
import type { Agent } from "../../store/layout.js";
import type { SessionEvent } from "../session/event.js";
import type { ProjectFolders } from "../transcripts/project-folders.js";
import type { Survey } from "../transcripts/survey.js";

export type Payload = Record<string, unknown>;

/** What differs between agent hosts. */
export interface Host {
  agent: Agent;
  /** What shows that it is in use: files in the project, or programs on the `PATH`. */
  signs: { files: string[]; programs: string[] };
  /** Some hosts also run the hooks of others, so only the payload tells who is calling. */
  recognises(payload: Payload): boolean;
  /** Undefined for an event that memrepo has no use for. */
  eventKind(payload: Payload): SessionEvent["kind"] | undefined;
  /** The one object that makes this host add context. An extra key makes Codex drop it all. */
  inject(context: string, payload: Payload): object;
  /** The object that makes this host refuse a tool call. There is none for allowing one, so its own prompts stay. */
  refuse(reason: string, payload: Payload): object;
  /** It takes context only after a tool has run. */
  defersToolContext?: boolean;
  /** Context does harm at the start, so it waits for the first prompt. */
  defersStart?: boolean;
  /** It runs start and prompt hooks all at once, so a start may come after the first prompt. */
  racesAtStart?: boolean;
  /** After its start, a subagent is a session of its own, under the subagent's id. */
  subagentIsSession?: boolean;
  /** It runs Claude Code's hooks beside its own. */
  firesTwice?: boolean;
  /** Whether the caller is a form of this host that its row of `PROVEN_LOADS` does not cover. */
  isUntried?(payload: Payload): boolean;
  /** Its transcript lasts only while the hook runs, so no worker can take over. */
  collectsInPlace?: boolean;
  /** These two load on first use, since a hook seldom needs them. A host whose plugin writes plain turns has neither. */
  transcript?(): Promise<{ format: TranscriptFormat }>;
  sessions?(): Promise<HostSessions>;
  connection: Connection;
  ruleFiles: RuleFiles;
}

/** The instruction files that a host reads by itself. Paths are relative to the project. */
export interface RuleFiles {
  /** What it reads in every session, and in a folder that it works in. Of an inner list, only the first that exists. */
  reads: Array<string | string[]>;
  /** It follows `@path` in those. */
  followsImports?: boolean;
  /** The folders of the rule files that it reads. */
  folders?: string[];
  /** Where `export` puts what AGENTS.md does not give it. */
  own?: string;
  /** How `export` names and opens a rule file. With no globs, the file holds always. */
  scoped?: { path(name: string): string; header(globs: readonly string[]): string[] };
}

/** What a host keeps in the user's home. */
export interface HostSessions {
  /** Adds this project's transcripts to the survey, and returns where it looked. */
  findSessions(survey: Survey): Promise<string[]>;
  /** For a host whose last event does not say where the transcript is. */
  findTranscript?(session: string): string | undefined;
  /** Both are for a host that has a memory of its own. */
  findHome?(): string;
  findNativeMemory?(project: ProjectFolders): NativeMemory[];
}

export interface NativeMemory {
  path: string;
  /** Why it cannot be taken without asking. */
  doubt?: string;
}

/** What `connect` writes for a host. Paths are relative to the project. */
export interface Connection {
  hooksFile: string;
  /** A hooks file that the host expects to stay out of git. */
  localHooksFile?: string;
  /** Each event to hook, with its timeout in the host's own key and unit, and the tools that it is for. */
  events: Record<string, { matcher?: string; timeout?: number; timeoutSec?: number }>;
  /** What every hook needs besides its command. */
  handler?: object;
  /** `grouped`: an event lists groups of hooks. `flat`: it lists the hooks, and the file has a version. `plugin`: the file is a script. */
  layout: "grouped" | "flat" | "plugin";
  /** A plugin adds the server by itself. */
  mcpFile?: string;
  /** What the MCP entry needs besides its command. */
  server?: object;
  skillsFolder: string;
  /** What each user must do before the host runs any of this. */
  trust: string[];
}

const COMMON_EVENTS: Record<string, SessionEvent["kind"]> = {
  sessionstart: "start",
  userpromptsubmit: "prompt",
  pretooluse: "before-tool",
  subagentstart: "subagent",
  stop: "stop",
  precompact: "stop",
  sessionend: "end",
};

/** `extra` has the host's own event names, in lower case. */
export function kindByName(
  payload: Payload,
  extra: Record<string, SessionEvent["kind"] | undefined> = {},
): SessionEvent["kind"] | undefined {
  const kinds = new Map(Object.entries({ ...COMMON_EVENTS, ...extra }));
  return kinds.get(eventName(payload).toLowerCase());
}

export function eventName(payload: Payload): string {
  return textIn(payload, "hook_event_name", "hookEventName") ?? "";
}

export function injectAsHookOutput(additionalContext: string, payload: Payload): object {
  return { hookSpecificOutput: { hookEventName: eventName(payload), additionalContext } };
}

export function refuseAsHookOutput(permissionDecisionReason: string, payload: Payload): object {
  return {
    hookSpecificOutput: { hookEventName: eventName(payload), permissionDecision: "deny", permissionDecisionReason },
  };
}

/** The first of these fields that holds text. */
export function textIn(payload: Payload, ...names: string[]): string | undefined {
  return names.map((name) => payload[name]).find((value): value is string => typeof value === "string" && value !== "");
}
