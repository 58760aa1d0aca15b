import { formatStatus } from "../status-report.js";
import { fit, fitEnd, inert, widthOf, wrap } from "./cells.js";
import { chosenIndex, type Row, rowsOf } from "./rows.js";
import { DATA_OF_TAB, type Screen, type State, TABS, type Tab } from "./state.js";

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
