import { formatStatus } from "../commands/health.js";
import { chosenIndex, DATA_OF_TAB, type Row, rowsOf, type Screen, type State, TABS, type Tab } from "./state.js";

const STYLES = { plain: "", chosen: "7", strong: "1", faint: "2", good: "32", bad: "33" };
type Paint = (style: keyof typeof STYLES, text: string) => string;

const HINTS: Record<Tab, string> = {
  edit: "Enter edit · Ctrl+O full paths",
  status: "Enter refresh",
  toggle: "Enter flip",
  open: "Enter open · Ctrl+O full paths",
  inbox: "Enter mark · e edit · r reject",
};
const DETAIL_LINES = 4;
/** On a lower screen, the rules and the details give way to the list. */
const ROOMY_ROWS = 12;
const MOST_TAIL_CELLS = 24;

/** The whole screen, a string for each line. Pure. Without colour it holds no escape sequence at all. */
export function render(state: State, screen: Screen, hasColour: boolean): string[] {
  const paint: Paint = (style, text) =>
    hasColour && STYLES[style] ? `\u001b[${STYLES[style]}m${text}\u001b[0m` : text;
  const height = bodyHeight(state, screen);
  const { lines, position } = body(state, screen, height, paint);
  const isRoomy = screen.rows >= ROOMY_ROWS;
  const rule = (label: string): string[] =>
    isRoomy ? [paint("faint", fit(`${label && ` ${label} ─`}`.padStart(screen.columns, "─"), screen.columns))] : [];
  const tone = state.question ? "strong" : (state.notice?.tone ?? "plain");
  const all = [
    tabBar(state, screen, paint),
    ...rule(""),
    ...padLines(lines, height),
    ...rule(position),
    ...panel(state, screen).map((line) => paint(tone, fit(` ${line}`, screen.columns))),
    paint("faint", fit(` ${hints(state, screen)}`, screen.columns)),
  ];
  // On the very lowest screens, the tab bar goes first.
  return all.length > screen.rows ? all.slice(1, screen.rows + 1) : all;
}

export function bodyHeight(state: State, screen: Screen): number {
  return Math.max(1, screen.rows - (screen.rows >= ROOMY_ROWS ? 4 : 2) - panel(state, screen).length);
}

export function statusLines({ data }: State, { columns }: Screen): string[] {
  const lines = data.status ? formatStatus(data.status).split("\n") : [];
  return lines.flatMap((line) => wrap(line, columns - 2, /^(?:! | {2}→ |.{8} {2})/.exec(line)?.[0].length));
}

function tabBar({ tab, filter }: State, { columns }: Screen, paint: Paint): string {
  const labels = TABS.map((name) => (name === tab ? `[${name}]` : ` ${name} `));
  const room = columns - ` ${labels.join(" ")}`.length;
  const typed = tab === "edit" && filter !== "" ? `filter: ${filter}` : "";
  if (room < (typed ? 16 : 0)) return paint("strong", fit(` [${tab}] ${typed}`, columns));
  const tabs = labels.map((label) => paint(label.startsWith("[") ? "strong" : "faint", label)).join(" ");
  if (typed) return ` ${tabs}   ${fitEnd(typed, room - 3)}`;
  return ` ${tabs}${tab === "edit" && room > 17 ? paint("faint", "   type to filter") : ""}`;
}

function body(state: State, screen: Screen, height: number, paint: Paint): { lines: string[]; position: string } {
  const line = (text: string): string => fit(` ${text}`, screen.columns);
  if (state.data[DATA_OF_TAB[state.tab]] === undefined)
    return { lines: [line(state.notice ? "This cannot be shown." : "Reading…")], position: "" };
  if (state.tab === "status") {
    const all = statusLines(state, screen);
    const top = Math.max(0, Math.min(state.cursors.status, all.length - height));
    const lines = all.slice(top, top + height).map((text) => paint(toneOf(text), line(text)));
    return { lines, position: all.length > height ? `${top + lines.length}/${all.length}` : "" };
  }
  const rows = rowsOf(state);
  if (rows.length === 0)
    return { lines: [line(state.tab === "inbox" ? "No candidate is waiting." : "No file matches.")], position: "" };
  const chosen = chosenIndex(state, rows);
  const top = Math.max(0, Math.min(chosen - Math.floor(height / 2), rows.length - height));
  const leadWidth = rows.reduce((most, { lead }) => Math.max(most, lead.length), 0);
  const lines = rows.slice(top, top + height).map((row, index) => {
    const isChosen = top + index === chosen;
    return paint(isChosen ? "chosen" : row.isFaint ? "faint" : "plain", rowLine(row, isChosen, leadWidth, screen));
  });
  return { lines, position: `${chosen + 1}/${rows.length}` };
}

function toneOf(statusLine: string): keyof typeof STYLES {
  if (statusLine === "All is well.") return "good";
  if (/^\d+ problems?:$/.test(statusLine)) return "bad";
  return statusLine.startsWith("  →") ? "strong" : "plain";
}

function rowLine({ lead, text, tail, isPath }: Row, isChosen: boolean, leadWidth: number, { columns }: Screen): string {
  const start = `${isChosen ? " > " : "   "}${leadWidth > 0 ? fit(lead, leadWidth + 2) : ""}`;
  const tailWidth = columns < 60 ? 0 : Math.min(widthOf(inert(tail)), MOST_TAIL_CELLS);
  const end = tailWidth > 0 ? `  ${fit(tail, tailWidth)} ` : " ";
  return fit(start + (isPath ? fitEnd : fit)(text, columns - widthOf(start + end)) + end, columns);
}

/** Below the list: the question, else the last outcome, else more about the chosen row. */
function panel(state: State, { columns, rows }: Screen): string[] {
  const question = state.question && [`${state.question.text}? (y/n)`];
  const message = question ?? state.notice?.lines;
  const least = rows >= ROOMY_ROWS && state.tab !== "status" ? DETAIL_LINES : 0;
  // A candidate is approved on what is shown here, so it gets as much room as a message.
  const mayGrow = message !== undefined || (state.tab === "inbox" && least > 0);
  const most = mayGrow ? Math.max(1, Math.floor((rows - 4) * 0.7)) : least;
  const list = message || most === 0 ? [] : rowsOf(state);
  const texts = message ?? list[chosenIndex(state, list)]?.details ?? [];
  const lines = texts.flatMap((text) => wrap(text.slice(0, columns * rows), columns - 2));
  if (lines.length <= most) return padLines(lines, least);
  return [...lines.slice(0, most - 1), `${lines[most - 1]} …`];
}

function hints({ tab, filter, question }: State, { columns }: Screen): string {
  if (question) return "y confirm · any other key cancels";
  const close = tab === "edit" && filter !== "" ? "Esc clear" : "Esc close";
  const full = `←→ tabs · ↑↓ move · ${HINTS[tab]} · ${close}`;
  return full.length < columns ? full : `←→ ↑↓ Enter · ${close}`;
}

function padLines(lines: string[], height: number): string[] {
  return [...lines, ...Array<string>(Math.max(0, height - lines.length)).fill("")];
}

import stringWidth from "string-width";

// Memory is other people's text: nothing in it may move the cursor or reorder a line.
const CONTROL = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;
const NARROW = /^[ -~─…·]*$/;
const graphemes = new Intl.Segmenter();
/** No line needs more code units for each of its cells, so a huge value is never measured whole. */
const UNITS_PER_CELL = 16;

export function inert(text: string): string {
  return text.replace(CONTROL, (character) => (/\s/.test(character) ? " " : "�"));
}

/** Each key redraws the screen, and measuring anything but ASCII is slow, so characters are remembered. */
const measured = new Map<string, number>();

function cellsOf(character: string): number {
  const cells = measured.get(character) ?? stringWidth(character);
  measured.set(character, cells);
  return cells;
}

function widthOf(text: string): number {
  if (NARROW.test(text)) return text.length;
  return [...graphemes.segment(text)].reduce((sum, { segment }) => sum + cellsOf(segment), 0);
}

/** The longest start of a text that fits in some cells. It never splits a character. */
function head(text: string, width: number): string {
  if (NARROW.test(text)) return text.slice(0, Math.max(0, width));
  let [used, end] = [0, 0];
  for (const { segment } of graphemes.segment(text.slice(0, Math.max(0, width) * UNITS_PER_CELL))) {
    used += cellsOf(segment);
    if (used > width) break;
    end += segment.length;
  }
  return text.slice(0, end);
}

/** Exactly `width` cells of harmless text: padded, or cut with an ellipsis. */
function fit(raw: string, width: number): string {
  if (width <= 0) return "";
  const text = inert(raw);
  const shown = head(text, width) === text ? text : `${head(text, width - 1)}…`;
  return shown + " ".repeat(Math.max(0, width - widthOf(shown)));
}

/** As `fit`, but it keeps the end, which is what tells paths apart. */
function fitEnd(raw: string, width: number): string {
  const reverse = (text: string): string =>
    Array.from(graphemes.segment(text), ({ segment }) => segment)
      .reverse()
      .join("");
  const text = inert(raw);
  return fit(widthOf(text) <= width ? text : `…${reverse(head(reverse(text), width - 1))}`, width);
}

/** Breaks at spaces where there are any, and indents what runs over. */
function wrap(raw: string, width: number, indent = 0): string[] {
  const margin = " ".repeat(indent * 2 < width ? indent : 0);
  const lines: string[] = [];
  let rest = inert(raw);
  for (let line = head(rest, width); line !== rest && line.trim() !== ""; line = head(rest, width)) {
    const space = rest.lastIndexOf(" ", line.length);
    const end = space > Math.max(margin.length, line.length / 2) ? space : line.length;
    lines.push(rest.slice(0, end));
    rest = margin + rest.slice(end).trimStart();
  }
  return [...lines, rest];
}
