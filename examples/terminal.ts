import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { styleText } from "node:util";

const CLI = fileURLToPath(new URL("../dist/cli/memrepo.cjs", import.meta.url));
const GIT_CONFIG = "[user]\nname = Demo\nemail = demo@example.com\n";
const OWN_SETTINGS = /^(?:GIT|MEMREPO|XDG)_/;

type Command = ["memrepo" | "git", ...string[]];

function highlight(style: "bold" | "cyan", text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text;
}

/** Runs commands in a folder, with a home of its own, so that the user's settings are neither read nor changed. */
export class Terminal {
  readonly #cwd: string;
  readonly #env: NodeJS.ProcessEnv;
  #step = 0;

  constructor(cwd: string, home: string) {
    const inherited = Object.entries(process.env).filter(([name]) => !OWN_SETTINGS.test(name));
    this.#cwd = cwd;
    this.#env = { ...Object.fromEntries(inherited), HOME: home, USERPROFILE: home, GIT_CONFIG_NOSYSTEM: "1" };
    writeFileSync(join(home, ".gitconfig"), GIT_CONFIG);
  }

  heading(text: string): void {
    this.#step += 1;
    console.log(highlight("bold", `\n${this.#step}. ${text}`));
  }

  /** Runs a command unseen, and gives its output. It must succeed. */
  run(...command: Command): string {
    return this.#spawn("", command);
  }

  #spawn(input: string, [program, ...args]: Command): string {
    const [file, argv] = program === "memrepo" ? [process.execPath, [CLI, ...args]] : [program, args];
    const { status, stdout, stderr, error } = spawnSync(file, argv, {
      cwd: this.#cwd,
      env: this.#env,
      input,
      encoding: "utf8",
    });
    assert.equal(status, 0, `${program} ${args.join(" ")} failed:\n${error?.message ?? stdout + stderr}`);
    return stdout + stderr;
  }

  /** Runs a command, and prints it with its output. */
  show(...command: Command): string {
    return this.showWithInput("", ...command);
  }

  showWithInput(input: string, ...command: Command): string {
    const typed = command.map((word) => (word.includes(" ") ? `"${word}"` : word)).join(" ");
    console.log(highlight("cyan", `\n$ ${input && `echo '${input}' | `}${typed}`));
    const output = this.#spawn(input, command);
    console.log(output.trimEnd());
    return output;
  }
}
