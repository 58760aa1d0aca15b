import type { Key } from "node:readline";
import { bodyHeight, inert, statusLines } from "./render.js";
import { type Action, chosenIndex, rowsOf, type Screen, type State, TABS } from "./state.js";

export interface Step {
  state: State;
  action?: Action;
}

/** What one key does. Pure: whatever touches the world comes back as an action. */
export function pressKey(before: State, key: Key, screen: Screen): Step {
  const state: State = { ...before, notice: undefined, question: undefined };
  const { name = "", sequence = "", ctrl } = key;
  if (ctrl && name === "c") return { state, action: { kind: "close" } };
  // Enter does not confirm, since it is easily pressed twice.
  if (before.question) return name === "y" && !ctrl ? { state, action: before.question.action } : { state };
  if (ctrl && name === "o") return { state: { ...state, showsFullPaths: !state.showsFullPaths } };

  const isFiltering = state.tab === "edit" && state.filter !== "";
  if (name === "escape") return isFiltering ? { state: withFilter(state, "") } : { state, action: { kind: "close" } };
  if (name === "left" || (name === "tab" && key.shift)) return { state: switchTab(state, -1) };
  if (name === "right" || name === "tab") return { state: switchTab(state, 1) };
  if (name === "return" || name === "enter" || (name === "space" && (state.tab === "toggle" || state.tab === "inbox")))
    return enter(state);

  const page = bodyHeight(state, screen);
  const distance = { up: -1, down: 1, pageup: -page, pagedown: page, home: -Infinity, end: Infinity }[name];
  if (distance !== undefined) return { state: move(state, distance, screen) };
  if (state.tab === "inbox" && !ctrl) return onCandidate(state, name);
  if (state.tab !== "edit") return { state };
  if (name === "backspace") return { state: withFilter(state, [...state.filter].slice(0, -1).join("")) };
  return {
    state: sequence !== "" && inert(sequence) === sequence ? withFilter(state, state.filter + sequence) : state,
  };
}

function onCandidate(state: State, key: string): Step {
  const rows = rowsOf(state);
  const wish = rows[chosenIndex(state, rows)]?.onEnter;
  if (wish?.kind !== "mark") return { state };
  const { candidate } = wish;
  if (key === "e") return { state, action: { kind: "edit-candidate", candidate } };
  const action: Action = { kind: "reject", candidates: [candidate] };
  return { state: key === "r" ? { ...state, question: { text: `Reject ${candidate}`, action } } : state };
}

function withFilter(state: State, filter: string): State {
  return { ...state, filter, cursors: { ...state.cursors, edit: 0 } };
}

function switchTab(state: State, step: number): State {
  return { ...state, tab: TABS.at((TABS.indexOf(state.tab) + step) % TABS.length) ?? state.tab };
}

function move(state: State, distance: number, screen: Screen): State {
  const { tab, cursors } = state;
  const last =
    tab === "status" ? statusLines(state, screen).length - bodyHeight(state, screen) : rowsOf(state).length - 1;
  const cursor = Math.max(0, Math.min(Math.min(cursors[tab], last) + distance, last));
  return { ...state, cursors: { ...cursors, [tab]: cursor } };
}

function enter(state: State): Step {
  // With no row to act on, Enter reads the tab again.
  const rows = rowsOf(state);
  const wish = rows[chosenIndex(state, rows)]?.onEnter;
  if (wish === undefined) return { state: { ...state, data: {} } };
  if (wish.kind === "confirm") return { state: { ...state, question: wish } };
  if (wish.kind !== "mark") return { state, action: wish };
  const others = state.rejected.filter((id) => id !== wish.candidate);
  return {
    state: { ...state, rejected: state.rejected.includes(wish.candidate) ? others : [...others, wish.candidate] },
  };
}
