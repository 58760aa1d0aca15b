import type { ReviewPlace, Turn } from "../../store/private/evidence.js";
import { LIMITS } from "../../text/limits.js";
import type { JsonObject } from "./input.js";

/** A turn as its transcript has it: not yet cleaned, redacted or numbered. */
export interface RawTurn {
  role: Turn["role"];
  text: string;
  id?: string | undefined;
  /** Set when the host never gives this id to other words, so that a known id needs no second look. */
  idIsFinal?: boolean;
  session?: string | undefined;
  name?: string | undefined;
  timestamp?: unknown;
  review?: ReviewPlace;
  /** Set when the turn was held back, and so is not from the record just read. */
  line?: number;
  /** The user took it back. */
  isUndone?: boolean;
  /** The same words at the same time in another session are this very turn, which a fork has copied. */
  mayBeCopy?: boolean;
  /** The session that this one was forked from, where the host names it. */
  forkOf?: string | undefined;
}

/** A turn, or why something was left out. The reason is shown to the user and quotes nothing of the transcript. */
export type Reading = RawTurn | { skipped: string; line?: number };

export const FROM_SUBAGENT: Reading = { skipped: "from a subagent, whose user is another model" };
export const UNKNOWN_TYPE: Reading = { skipped: "of an unknown type" };

/** Reads one transcript, and may keep state from record to record. */
export interface RecordReader {
  /** What the record adds: nothing for a host's bookkeeping or injected context. */
  read(record: JsonObject, line: number): Reading[];
  /** What is held back, for a log whose later records rewrite earlier ones. */
  readonly held?: HeldTurns;
}

export interface TranscriptFormat {
  name: string;
  /** The first record that any format recognises decides the format of the whole transcript. */
  recognises(record: JsonObject): boolean;
  /** `file` is undefined for standard input. */
  createReader(file: string | undefined): RecordReader;
}

/** A history in Markdown, which is read whole. */
export interface HistoryFormat {
  name: string;
  /** How every file of this format begins. */
  opening: RegExp;
  /** Each reading names its line. `file` is undefined for standard input. */
  read(lines: string[], file: string | undefined): Iterable<Reading>;
}

/** All that can be read, in the order of detection. */
export interface Formats {
  records: readonly TranscriptFormat[];
  histories: readonly HistoryFormat[];
}

const TEXT_BLOCK = /^(?:(?:input_|output_)?text)?$/i;
const TELLING_ARGUMENTS = ["command", "cmd", "file_path", "path", "pattern", "url", "query", "description"];

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** An id or a name, which people also write as a number. */
export function readLabel(value: unknown): string | undefined {
  return typeof value === "string" || typeof value === "number" ? String(value).trim() || undefined : undefined;
}

/** A value that may be given as JSON text. Undefined if that text is not JSON. */
export function parseJson(json: unknown): unknown {
  try {
    return typeof json === "string" ? JSON.parse(json) : json;
  } catch {
    return undefined;
  }
}

export function readObjects(content: unknown): JsonObject[] {
  return asList(content).filter(isObject);
}

export function readBlocks(content: unknown, type: string): JsonObject[] {
  return readObjects(content).filter((block) => block.type === type);
}

/** The words of a message, given as a string or as blocks. Thinking, images and tool results are not among them. */
export function readTexts(content: unknown): string[] {
  return asList(content).flatMap((block) => {
    if (typeof block === "string" || typeof block === "number") return String(block);
    if (!isObject(block) || typeof block.text !== "string" || block.thought === true) return [];
    return TEXT_BLOCK.test(readLabel(block.type) ?? "") ? block.text : [];
  });
}

export function readText(content: unknown): string {
  return readTexts(content).join("\n");
}

/** `Bash: pnpm test`: the tool and the one argument that says most about the call. */
export function describeCall(tool: unknown, input: unknown): string {
  const name = readLabel(tool) ?? "Tool";
  const argument =
    isObject(input) && TELLING_ARGUMENTS.map((key) => readTexts(input[key]).join(" ").trim()).find(Boolean);
  return argument ? `${name}: ${argument}` : name;
}

export function describeFailure(tool: string | undefined, output: unknown): string {
  return `${tool ?? "Tool"} failed: ${readText(output)}`;
}

function asList(content: unknown): unknown[] {
  return Array.isArray(content) ? content : [content];
}

/** Tool calls that await their result, which names its call only by id. */
export class OpenCalls {
  #tools = new Map<string | undefined, string | undefined>();

  open(call: unknown, tool: unknown): void {
    if (this.#tools.size >= LIMITS.openCalls) this.#tools.clear();
    this.#tools.set(readLabel(call), readLabel(tool));
  }

  /** The name of the tool that was called. */
  close(call: unknown): string | undefined {
    const tool = this.#tools.get(readLabel(call));
    this.#tools.delete(readLabel(call));
    return tool;
  }
}

const ENTRY_OVERHEAD = 200;

interface HeldMessage {
  turns: RawTurn[];
  size: number;
}

/** The latest messages of a log whose later records may rewrite or undo them. Older ones leave, so memory is bounded. */
export class HeldTurns {
  /** The line of the last record that held words. */
  lastLine = 0;
  #entries = new Map<string, HeldMessage>();
  #size = 0;

  /** The messages held, oldest first. */
  get keys(): string[] {
    return [...this.#entries.keys()];
  }

  /** Adds a message, or replaces it where it stands. Returns the turns that can be held no longer. */
  put(key: string, turns: readonly RawTurn[], line: number): RawTurn[] {
    const size = turns.reduce((sum, turn) => sum + turn.text.length + ENTRY_OVERHEAD, ENTRY_OVERHEAD);
    this.#size += size - (this.#entries.get(key)?.size ?? 0);
    this.#entries.set(key, { turns: turns.map((turn) => ({ ...turn, line })), size });
    if (turns.length > 0) this.lastLine = line;
    return this.#size > LIMITS.heldLength ? this.release(LIMITS.heldLength / 2) : [];
  }

  /** Takes back a message and all after it. */
  undoFrom(key: string | undefined): Reading[] {
    const { keys } = this;
    const start = key === undefined ? -1 : keys.indexOf(key);
    if (start === -1) return [{ skipped: "an undo whose start is unknown or too far back, so its turns stay" }];
    return keys.slice(start).flatMap((later) => this.#remove(later).map((turn) => ({ ...turn, isUndone: true })));
  }

  /** Lets the oldest messages go, until no more than `size` characters are held. */
  release(size = 0): RawTurn[] {
    return this.keys.flatMap((key) => (this.#size > size ? this.#remove(key) : []));
  }

  #remove(key: string): RawTurn[] {
    const { turns = [], size = 0 } = this.#entries.get(key) ?? {};
    this.#entries.delete(key);
    this.#size -= size;
    return turns;
  }
}
