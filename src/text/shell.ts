/** For a command that people will paste, with a name that a repository may have chosen. */
export function toShellWord(text: string): string {
  return /^[\p{L}\p{N}_./-]+$/u.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
