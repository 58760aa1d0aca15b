import { stripVTControlCharacters } from "node:util";
import { editText } from "../../store/edit-fields.js";
import { LOGS_FOLDER } from "../../store/personal-paths.js";
import type { Stage } from "../../store/plan.js";
import type { Tree } from "../../store/tree.js";
import { readDay } from "../../text/dates.js";
import { decodeText } from "../../text/encoding.js";
import { oneLine } from "../../text/lines.js";
import { escapeMarkdown } from "../../text/markdown/write.js";
import { kindOf } from "./extract-signals.js";
import { blankPage } from "./page-files.js";
import { KINDS, type Signal } from "./signal.js";
import { WORDINGS, type Wording } from "./wording.js";

const LOG_PATH = `${LOGS_FOLDER}/raw_signals.md`;
const ARCHIVE = /\/raw_signals-(\d+)\.md$/;
/** A fuller log moves its signals to a numbered file, long before it is too large to be read as a memory. */
const MOST_LINES = 500;
const LINE = /^\s*[-*+]\s+(?<typed>\d{1,4}[-/.年년] ?\d\d?[-/.月월] ?\d{1,4}[日일]?)[\s:：·-]*(?<rest>\S.*)/;
const SOURCE = /\s·\s`([^`]+)`/;
const KIND_BY_LABEL = new Map(WORDINGS.flatMap(({ kinds }) => KINDS.map((kind) => [kinds[kind], kind] as const)));

/** The log of raw signals. All else is worked out from it, so a line that the user deletes is forgotten everywhere. */
export class RawLog {
  readonly signals: Signal[] = [];
  readonly warnings: string[] = [];
  readonly #stage: Stage;
  #lastArchive = 0;

  /** Reads the log, and takes out the lines that `isUnwanted`. */
  constructor(tree: Tree, stage: Stage, isUnwanted: (signal: Signal) => boolean) {
    this.#stage = stage;
    const numberOf = (path: string): number => Number(ARCHIVE.exec(path)?.[1] ?? 0);
    const archives = tree.list(LOGS_FOLDER).files.filter(numberOf);
    for (const path of [...archives.sort((first, second) => numberOf(first) - numberOf(second)), LOG_PATH]) {
      this.#lastArchive = Math.max(this.#lastArchive, numberOf(path));
      const unwanted = new Set<string>();
      for (const [index, line] of this.#lines(path).entries()) {
        const signal = this.#parse(line, `${path}:${index + 1}`);
        if (signal && signal.source !== "" && isUnwanted(signal)) unwanted.add(line);
        else if (signal) this.signals.push(signal);
      }
      if (unwanted.size > 0) this.#rewrite(path, unwanted, []);
    }
  }

  append(signals: readonly Signal[], wording: Wording): void {
    if (signals.length === 0) return;
    const logged = this.#lines(LOG_PATH).filter((line) => LINE.test(line) && SOURCE.test(line));
    const lines = [...logged];
    for (const signal of signals) {
      this.signals.push(signal);
      lines.push(renderLine(signal, wording));
    }
    const { raw_signals: title } = wording.titles;
    const isFull = lines.length > MOST_LINES;
    while (lines.length > MOST_LINES) {
      const path = `${LOGS_FOLDER}/raw_signals-${++this.#lastArchive}.md`;
      this.#rewrite(path, new Set(), lines.splice(0, MOST_LINES), title);
    }
    this.#rewrite(LOG_PATH, new Set(isFull ? logged : []), isFull ? lines : lines.slice(logged.length), title);
  }

  #lines(path: string): string[] {
    const bytes = this.#stage.read(path);
    return bytes ? splitLines(decodeText(bytes, path)) : [];
  }

  #rewrite(path: string, removed: ReadonlySet<string>, added: readonly string[], title = ""): void {
    const edited = editText(this.#stage.read(path) ?? blankPage(path, title), (text, lineEnd) => {
      const kept = splitLines(text.trimEnd()).filter((line) => !removed.has(line));
      const gap = added.length > 0 && !/^(?:[-*+] |$)/.test(kept.at(-1) ?? "") ? [""] : [];
      return [...kept, ...gap, ...added, ""].join(lineEnd);
    });
    this.#stage.write(path, edited);
  }

  /** A line of ours, or a dated one that the user typed. */
  #parse(saved: string, place: string): Signal | undefined {
    const line = stripVTControlCharacters(saved).replaceAll("\0", "");
    const { typed, rest } = LINE.exec(line)?.groups ?? {};
    if (typed === undefined || rest === undefined) return undefined;
    const { day, problem } = readDay(typed);
    if (day === undefined) {
      this.warnings.push(`Skipped ${place}: "${typed}" ${problem}.`);
      return undefined;
    }
    const [label = "", ...words] = oneLine(rest.replace(SOURCE, "")).split(" · ");
    const kind = KIND_BY_LABEL.get(label);
    const text = (kind ? words : [label, ...words])
      .join(" · ")
      .replace(/\\([^\p{L}\p{N}\s])/gu, "$1")
      .trim();
    const source = (SOURCE.exec(rest)?.[1] ?? "").replace(/%(?:25|60|0A|0D)/g, decodeURIComponent);
    return text === "" ? undefined : { day, kind: kind ?? kindOf(text), text, source };
  }
}

function renderLine({ day, kind, text, source }: Signal, { kinds }: Wording): string {
  return `- ${day} · ${kinds[kind]} · ${escapeMarkdown(text)} · \`${source.replace(/[%`\n\r]/g, encodeURIComponent)}\``;
}

function splitLines(text: string): string[] {
  return text.split(/\r\n|[\r\n]/);
}
