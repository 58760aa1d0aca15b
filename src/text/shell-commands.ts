import { homedir } from "node:os";
import { isAbsolute, resolve } from "node:path";
import { type Command, forEachChild, parse, type SyntaxNode } from "unbash";
import { programName } from "./shell.js";
import { filesWrittenBy, fromPowerShell } from "./shell-programs.js";

/** These run the command that follows their own options. */
const WRAPPERS = new Set(["sudo", "doas", "env", "command", "exec", "nohup", "nice", "time", "timeout", "xargs"]);
const WRAPPER_ARGUMENT = /^(?:-|\w+=|\d)/;
const OPTION_WITH_VALUE = /^timeout -s$| (?:-[ugCI]|--user|--group)$/;
const SHELL = /^(?:ba|da|z|k)?sh$/;
const FOLDER_OPTION = /^(?:(?:git|make|pnpm) -C|\S+ --(?:prefix|cwd|dir|directory))[=\0]([^\0]+)/;
const MOST_NESTED_SHELLS = 5;
const CHANGES_FOLDER = /^(?:cd|chdir|pushd|popd|(?:set|push|pop)-location)$/i;
/** A `cd` within one of these ends with it. */
const OWN_PROCESS = new Set(["Subshell", "CommandExpansion", "ProcessSubstitution"]);
/** A `cd` within one of these may or may not have run. */
const BRANCHING = new Set(["If", "Elif", "Case", "For", "ArithmeticFor", "While", "Function"]);

/** Paths are absolute. One that a variable or a branch decides is left out. */
export interface ShellLine {
  /** Each simple command, with single spaces between its words. Quoted text with a space in it is no command, and reads as `…`. */
  commands: string[];
  /** Where each of `commands` does its work. */
  folders: Array<string | undefined>;
  /** `text` is what a here-document puts into the file. */
  written: Array<{ path: string; text: string | undefined; appends: boolean }>;
  /** What `apply_patch` is given. */
  patches: Array<{ folder: string; text: string }>;
}

/** Splits a line as a shell would, and drops leading assignments and wrappers such as `sudo`. Nothing is run or expanded. */
export function readShellLine(line: string, { cwd = ".", isPowerShell = false } = {}): ShellLine {
  const found: ShellLine = { commands: [], folders: [], written: [], patches: [] };
  let place: { folder?: string | undefined; former?: string | undefined } = { folder: resolve(cwd) };
  const locate = (typed: string): string | undefined => {
    const path = typed.replace(/^(?:~|\$HOME|\$\{HOME\})(?=\/|$)/, homedir);
    if (/^~|[$`]/.test(path)) return undefined;
    return isAbsolute(path) || /^[a-z]:\//i.test(path)
      ? resolve("/", path)
      : place.folder && resolve(place.folder, path);
  };
  const write = (typed: string, text: string | undefined, appends: boolean): void => {
    const path = locate(typed);
    if (path) found.written.push({ path, text, appends });
  };

  const run = (node: Command, words: readonly string[], depth: number): void => {
    const [program, args] = [programName(words[0] ?? ""), words.slice(1)];
    const input = hereDocumentOf(node);
    found.commands.push(words.map((word) => (/\s/.test(word) ? "…" : word)).join(" "));
    const named = FOLDER_OPTION.exec(`${program} ${args[0]}\0${args[1]}`)?.[1];
    found.folders.push(named ? locate(named) : place.folder);
    for (const file of filesWrittenBy(program, args, locate))
      write(file, program === "tee" ? input : undefined, args.includes("-a") || args.includes("--append"));
    if (/^apply_?patch$/.test(program) && place.folder)
      found.patches.push({ folder: place.folder, text: args[0] ?? hereDocumentOf(node, true) ?? "" });
    const outer = place;
    const script = depth < MOST_NESTED_SHELLS && scriptOf(program, args, node);
    if (script) visit(parse(script), depth + 1);
    if (program !== "eval") place = outer;
    if (!CHANGES_FOLDER.test(program)) return;
    const target = /^pop/i.test(program) ? "-" : (args.find((arg) => !/^-./.test(arg)) ?? "~");
    // Only one step back is remembered, so a second `popd` leads to an unknown folder.
    place = {
      folder: target === "-" ? outer.former : locate(target),
      former: target === "-" ? undefined : outer.folder,
    };
  };

  const visit = (node: SyntaxNode, depth: number, input?: string): void => {
    const outer = place;
    if (node.type === "Redirect" && /^&?>[>|]?$/.test(node.operator) && node.target)
      write(node.target.value, node.descriptor ? undefined : input, node.operator.endsWith(">>"));
    const words = node.type === "Command" ? wordsOf(node) : [];
    if (node.type === "Command" && words.length > 0) run(node, words, depth);
    const after = place;
    const copied = node.type === "Command" && words.join(" ") === "cat" ? hereDocumentOf(node) : undefined;
    const isPiped = node.type === "Pipeline" && node.commands.length > 1;
    let at = 0;
    place = outer;
    forEachChild(node, (child) => {
      const before = place;
      // What follows `||` runs only if something failed, which may have been a `cd`.
      const isFallback = node.type === "AndOr" && node.operators[at++ - 1] === "||";
      if (isFallback && place !== outer) place = {};
      const entered = place;
      visit(child, depth, copied);
      if (isPiped) place = before;
      else if (isFallback || BRANCHING.has(node.type)) place = place === entered ? before : {};
    });
    if (node.type === "Command") place = after;
    if (OWN_PROCESS.has(node.type) || (node.type === "Statement" && node.background)) place = outer;
  };
  visit(parse(isPowerShell ? fromPowerShell(line) : line), 0);
  return found;
}

function wordsOf({ name, args }: Command): string[] {
  const words = name ? [name.value, ...args.map((word) => (word.type === "Word" ? word.value : word.text))] : [];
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
  return words.slice(at).map((word, index) => (index === 0 && /^(?:\w:)?\//.test(word) ? programName(word) : word));
}

/** Undefined for one that the shell would change, unless `asTyped`. */
function hereDocumentOf({ redirects }: Command, asTyped = false): string | undefined {
  const found = redirects.find((redirect) => redirect.type === "HereDoc");
  if (!found || !(asTyped || found.delimiter?.quoted || !/[$`\\]/.test(found.body.text))) return undefined;
  return found.operator === "<<-" ? found.body.text.replace(/^\t+/gm, "") : found.body.text;
}

/** The text that a command has a shell run. */
function scriptOf(program: string, args: readonly string[], node: Command): string | undefined {
  if (program === "eval") return args.join(" ");
  const flag = args.findIndex((arg) => (SHELL.test(program) ? /^-[a-z]*c[a-z]*$/ : /^-c(?:ommand)?$/i).test(arg));
  if (/^(?:pwsh|powershell)$/i.test(program) && flag !== -1) return fromPowerShell(args.slice(flag + 1).join(" "));
  if (!SHELL.test(program)) return undefined;
  return flag === -1 ? hereDocumentOf(node, true) : args[flag + 1];
}
