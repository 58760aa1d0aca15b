/** For a command that people will paste, with a name that a repository may have chosen. */
export function toShellWord(text: string): string {
  return /^[\p{L}\p{N}_./-]+$/u.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** A simple command as it is, and without the options that git takes before its own command. */
export function formsOf(command: string): string[] {
  return [command, command.replace(/(?<=^git )(?:-[Cc] \S+ |--no-pager )+/, "")];
}

/** Where a line that opens with `cd` does its work. Most lines do, and loading the parser would slow their hooks. */
export function openingFolder(line: string): string {
  const [, single, double, bare] = /^\s*cd +(?:'([^']*)'|"([^"]*)"|([^\s;&|]+)) *(?:&&|;|\n)/.exec(line) ?? [];
  return single ?? double ?? bare ?? "";
}
