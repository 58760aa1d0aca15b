/** For a command that people will paste, with a name that a repository may have chosen. */
export function toShellWord(text: string): string {
  return /^[\p{L}\p{N}_./-]+$/u.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** A simple command as it is, and without the options that git takes before its own command. */
export function formsOf(command: string): string[] {
  return [command, command.replace(/(?<=^git )(?:-[Cc] \S+ |--no-pager )+/, "")];
}

/** Without its folder, and without the ending that Windows gives it. */
export function programName(word: string): string {
  return word.slice(word.lastIndexOf("/") + 1).replace(/\.(?:exe|cmd|bat|ps1)$/i, "");
}

const RUNNER =
  /^(?:(?:uv|poetry|pipenv|pdm|hatch) run|(?:npm|pnpm|yarn|bundle) (?:exec|dlx)|npx|bunx|uvx|(?:python[\d.]*|py) -m) (?:--(?:with|group|extra|package|python|project) \S+ |-\S* )*/;
const PLACE_OPTIONS = /(?<=^\S+ )(?:(?:-[CFw]|--(?:prefix|cwd|dir|directory|filter|workspace))[ =]\S+ )+/;
const MOST_RUNNERS = 3;

/** What a simple command comes down to: the program by its name, without the options that say where, and out of its runners. */
export function innerFormsOf(command: string, depth = 0): string[] {
  const plain = command.replace(/^\S+/, programName).replace(PLACE_OPTIONS, "");
  const inner = plain.replace(RUNNER, "");
  return [...formsOf(plain), ...(inner !== plain && depth < MOST_RUNNERS ? innerFormsOf(inner, depth + 1) : [])];
}

/** Where a line that opens with `cd` does its work. Most lines do, and loading the parser would slow their hooks. */
export function openingFolder(line: string): string {
  const [, single, double, bare] =
    /^\s*(?:\w*sh -l?c ["'])?cd +(?:'([^']*)'|"([^"]*)"|([^\s;&|]+)) *(?:&&|;|\n)/.exec(line) ?? [];
  return single ?? double ?? bare ?? "";
}
