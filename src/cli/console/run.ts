import { type Memrepo, MemrepoError } from "../../index.js";
import { count } from "../../text/lines.js";
import { describeChange, describePromotion } from "../commands/review.js";
import { editInEditor, openFolder, runEditor } from "../editor.js";
import { pressKey } from "./keys.js";
import { render } from "./render.js";
import { type Action, DATA_OF_TAB, INITIAL_STATE, type Notice, type State } from "./state.js";
import { Terminal } from "./terminal.js";

export async function runConsole(memory: Memrepo): Promise<void> {
  let state = await readTab(memory, INITIAL_STATE);
  const draw = (): void => terminal.draw(render(state, terminal.screen, !process.env.NO_COLOR));
  const terminal = new Terminal(draw);
  const programs: Programs = {
    edit: (file) => terminal.lend(() => runEditor(file, memory.root)),
    open: (folder) => openFolder(folder, memory.root),
  };
  try {
    draw();
    for await (const key of terminal.keys()) {
      const { state: pressed, action } = pressKey(state, key, terminal.screen);
      if (action?.kind === "close") return;
      state = pressed;
      draw();
      state = await readTab(memory, action ? await perform(memory, programs, state, action) : state);
      if (state !== pressed) draw();
    }
  } finally {
    terminal.close();
  }
}

/** The programs that the console hands over to. Each throws `MemrepoError` when it cannot start. */
export interface Programs {
  /** Resolves when the editor has ended, to whether it succeeded. */
  edit(file: string): Promise<boolean>;
  /** Resolves to whether anything opened the folder. */
  open(folder: string): Promise<boolean>;
}

/** Reads what the current tab shows. The inbox is read only here, since reading it marks its candidates as seen. */
export function readTab(memory: Memrepo, state: State): Promise<State> {
  const part = DATA_OF_TAB[state.tab];
  if (state.data[part] !== undefined) return Promise.resolve(state);
  return withErrorShown(state, async () => {
    const result = await memory[part]();
    const warnings = "warnings" in result ? result.warnings : [];
    const notice: Notice | undefined =
      state.notice ?? (warnings.length > 0 ? { tone: "bad", lines: warnings } : undefined);
    return { ...state, notice, data: { ...state.data, [part]: result } };
  });
}

export function perform(
  memory: Memrepo,
  programs: Programs,
  state: State,
  action: Exclude<Action, { kind: "close" }>,
): Promise<State> {
  const changed: State = { ...state, data: {} };
  return withErrorShown(changed, async () => {
    if (action.kind === "edit") return { ...changed, notice: await edit(memory, programs, action.path) };
    if (action.kind === "open") {
      const lead = (await programs.open(action.location)) ? "Opened" : "No file manager could open it. The folder is";
      return { ...state, notice: { tone: "plain", lines: [lead, action.location] } };
    }
    if (action.kind === "set") {
      const { file, warnings } = await memory.config("set", action.key, action.value, { local: true });
      const done = `Set ${action.key} to ${action.value} in ${file}`;
      return { ...changed, notice: { tone: warnings.length > 0 ? "bad" : "good", lines: [...warnings, done] } };
    }
    if (action.kind !== "promote") {
      const result = await (action.kind === "reject"
        ? memory.inbox("reject", action.candidates)
        : editInEditor(memory, action.candidate, programs.edit));
      const lines = [...describeChange(result), ...result.warnings];
      return { ...changed, notice: { tone: result.refused.length > 0 ? "bad" : "good", lines } };
    }
    const result = await memory.promote(action.candidates, { reject: action.reject });
    const lines = [...describePromotion(result, {}), ...result.warnings];
    return { ...changed, rejected: [], notice: { tone: result.refused.length > 0 ? "bad" : "good", lines } };
  });
}

async function edit(memory: Memrepo, programs: Programs, path: string): Promise<Notice> {
  // The list on the screen may be old: the file may have gone, or become a link.
  const file = (await memory.files()).files.find((listed) => listed.path === path);
  if (!file) return { tone: "bad", lines: [`${path} is no longer a file inside the root.`] };
  if (file.isGenerated)
    return { tone: "plain", lines: ["memrepo generates this file, so it is read-only.", file.location] };
  const failure = (await programs.edit(file.location)) ? [] : ["The editor ended with an error."];
  const { tone, lines } = await (file.layer === "personal" ? checkPersonal : checkShared)(memory, path);
  return { tone: failure.length > 0 ? "bad" : tone, lines: [...failure, ...lines] };
}

async function checkShared(memory: Memrepo, path: string): Promise<Notice> {
  const { findings } = await memory.validate();
  const own = findings.filter((finding) => finding.path === path);
  const elsewhere = findings.filter((finding) => finding.path !== path && finding.severity === "error").length;
  const lines = [
    `${own.length > 0 ? count(own.length, "finding") : "No findings"} in ${path}`,
    ...own.map(({ line, severity, message }) => `Line ${line}: ${severity}: ${message}`),
    ...(elsewhere > 0 ? [`Other files have ${count(elsewhere, "error")}: memrepo validate`] : []),
  ];
  return { tone: lines.length > 1 ? "bad" : "good", lines };
}

// `validate` judges only what the team shares.
async function checkPersonal(memory: Memrepo, path: string): Promise<Notice> {
  const problem = (await memory.files()).files.find((file) => file.path === path)?.problem;
  if (problem) return { tone: "bad", lines: [`${path} cannot be read.`, problem] };
  return { tone: "good", lines: [`${path} can be read. The team's policy does not apply to it.`] };
}

async function withErrorShown(state: State, work: () => Promise<State>): Promise<State> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof MemrepoError)) throw error;
    return { ...state, notice: { tone: "bad", lines: [error.message] } };
  }
}
