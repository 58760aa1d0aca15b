import { posix } from "node:path";
import { type Command, forEachChild, parse, type SyntaxNode } from "unbash";

/** These run the command that follows their own options. */
const WRAPPERS = new Set(["sudo", "doas", "env", "command", "exec", "nohup", "nice", "time", "timeout", "xargs"]);
const WRAPPER_ARGUMENT = /^(?:-|\w+=|\d)/;
const OPTION_WITH_VALUE = /^timeout -s$| (?:-[ugCI]|--user|--group)$/;
const SHELL = /^(?:ba|da|z|k)?sh$/;
const MOST_NESTED_SHELLS = 5;

export interface ShellLine {
  /** Each simple command, with single spaces between its words. Quoted text with a space in it is no command, and reads as `…`. */
  commands: string[];
  /** The files that output is redirected to, from the folder in which the line starts. */
  written: string[];
}

/** Splits a line as a shell would, and drops leading assignments and wrappers such as `sudo`. Nothing is run or expanded. */
export function readShellLine(line: string): ShellLine {
  const found: ShellLine = { commands: [], written: [] };
  let folder = "";
  const locate = (path: string): string => (path.startsWith("/") ? path : posix.join(folder, path));
  const visit = (node: SyntaxNode, depth: number): void => {
    const outer = folder;
    if (node.type === "Redirect" && /^&?>[>|]?$/.test(node.operator) && node.target)
      found.written.push(locate(node.target.value));
    if (node.type === "Command" && node.name) {
      const words = unwrap([
        node.name.value,
        ...node.args.map((word) => (word.type === "Word" ? word.value : word.text)),
      ]);
      if (words.length > 0) found.commands.push(words.map((word) => (/\s/.test(word) ? "…" : word)).join(" "));
      const script = depth < MOST_NESTED_SHELLS && scriptOf(words, node);
      if (script) visit(parse(script), depth + 1);
      folder = words[0] === "cd" ? locate(words[1] ?? "~") : outer;
    }
    forEachChild(node, (child) => visit(child, depth));
    if (node.type === "Subshell" || node.type === "CommandExpansion") folder = outer;
  };
  visit(parse(line), 0);
  return found;
}

function unwrap(words: readonly string[]): string[] {
  let at = 0;
  // `command -v npm` only looks a program up.
  while (
    WRAPPERS.has(programName(words[at] ?? "")) &&
    !(words[at] === "command" && /^-[vV]/.test(words[at + 1] ?? ""))
  ) {
    const wrapper = words[at];
    for (at += 1; WRAPPER_ARGUMENT.test(words[at] ?? ""); at += 1)
      if (OPTION_WITH_VALUE.test(`${wrapper} ${words[at]}`)) at += 1;
  }
  return words.slice(at).map((word, index) => (index === 0 ? programName(word) : word));
}

function programName(word: string): string {
  return word.startsWith("/") ? word.slice(word.lastIndexOf("/") + 1) : word;
}

/** The text that a command has a shell run. */
function scriptOf([program = "", ...args]: readonly string[], { redirects }: Command): string | undefined {
  if (program === "eval") return args.join(" ");
  if (!SHELL.test(program)) return undefined;
  const flag = args.findIndex((arg) => /^-[a-z]*c[a-z]*$/.test(arg));
  return flag === -1 ? redirects.find((redirect) => redirect.type === "HereDoc")?.body.text : args[flag + 1];
}
