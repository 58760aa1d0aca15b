import type { Memrepo } from "../../index.js";
import { type Programs, perform, readTab } from "./actions.js";
import { pressKey } from "./keys.js";
import { openFolder, runEditor } from "./programs.js";
import { render } from "./render.js";
import { INITIAL_STATE } from "./state.js";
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
