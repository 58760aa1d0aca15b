import { on } from "node:events";
import { constants } from "node:os";
import { emitKeypressEvents, type Interface, type Key } from "node:readline";
import { setTimeout } from "node:timers/promises";
import type { Screen } from "./state.js";

// The alternate screen, with no cursor and no wrapping at the right edge.
const ENTER = "\u001b[?1049h\u001b[?25l\u001b[?7l";
const LEAVE = "\u001b[0m\u001b[?7h\u001b[?25h\u001b[?1049l";
const SIGNALS = ["SIGINT", "SIGQUIT", "SIGTERM", "SIGHUP"] as const;
/** How long a lone Esc waits for the rest of an arrow key. Node's default, half a second, feels broken. */
const ESCAPE_MS = 80;
const LATE_SIGNAL_MS = 50;

const { stdin, stdout } = process;

/** The process's terminal. It is given back on `close`, on a signal and on any exit. */
export class Terminal {
  #isOurs = false;
  readonly #onResize: () => void;

  constructor(onResize: () => void) {
    this.#onResize = onResize;
    emitKeypressEvents(stdin, { escapeCodeTimeout: ESCAPE_MS } as unknown as Interface);
    process.on("exit", this.#giveBack);
    for (const signal of SIGNALS) process.on(signal, this.#onSignal);
    stdout.on("resize", onResize);
    this.#take();
  }

  get screen(): Screen {
    return { columns: stdout.columns || 80, rows: stdout.rows || 24 };
  }

  async *keys(): AsyncGenerator<Key> {
    for await (const [, key] of on(stdin, "keypress", { close: ["end"] })) yield key;
  }

  draw(lines: string[]): void {
    if (this.#isOurs) stdout.write(lines.map((line, index) => `\u001b[${index + 1};1H\u001b[2K${line}`).join(""));
  }

  /** Lets another program use the terminal. */
  async lend<Result>(work: () => Promise<Result>): Promise<Result> {
    this.#giveBack();
    try {
      return await work();
    } finally {
      // A Ctrl+C that ended the program may reach us after the news of its end.
      await setTimeout(LATE_SIGNAL_MS);
      this.#take();
    }
  }

  close(): void {
    this.#giveBack();
    process.off("exit", this.#giveBack);
    for (const signal of SIGNALS) process.off(signal, this.#onSignal);
    stdout.off("resize", this.#onResize);
  }

  #take(): void {
    this.#isOurs = true;
    stdin.setRawMode(true).resume();
    stdout.write(ENTER);
  }

  readonly #giveBack = (): void => {
    if (!this.#isOurs) return;
    this.#isOurs = false;
    stdout.write(LEAVE);
    stdin.setRawMode(false).pause();
  };

  readonly #onSignal = (signal: NodeJS.Signals): void => {
    // Ctrl+C in an editor reaches us too, and is meant for the editor.
    if (this.#isOurs || signal === "SIGTERM" || signal === "SIGHUP") process.exit(128 + constants.signals[signal]);
  };
}
