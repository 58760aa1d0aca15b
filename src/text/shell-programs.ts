// What single programs do with their arguments, as far as that is certain. The turn's end catches other writes.
import { basename } from "node:path";
import { isFolder } from "./paths.js";
import { toShellWord } from "./shell.js";

/** The files that a program writes, as they were typed. Deleting is no write: `rm -r gen && make gen` is honest. */
export function filesWrittenBy(
  program: string,
  args: readonly string[],
  locate: (typed: string) => string | undefined,
): string[] {
  const valueAfter = (option: RegExp): string | undefined => args.find((_, at) => option.test(args[at - 1] ?? ""));
  const operands = (takesValue = /^$/): string[] =>
    args.filter((arg, at) => /^[^-]/.test(arg) && !(args[at - 1] && takesValue.test(args[at - 1] ?? "")));
  if (program === "tee") return operands();
  if (/^(?:g?sed|perl)$/.test(program)) {
    if (!args.some((arg) => /^-[Enprsuz0l]*i|^--in-place/.test(arg))) return [];
    const script = /^(?:-[Enprsuz0l]*[ef]|--expression|--file)$/;
    return operands(script).slice(args.some((arg) => script.test(arg.replace(/=.*/s, ""))) ? 0 : 1);
  }
  if (/^(?:(?:set|add)-content|out-file)$/i.test(program)) {
    const file = valueAfter(/^-(?:literal|file)?path$/i) ?? operands(/^-(?:value|encoding|width|inputobject)$/i)[0];
    return file ? [file] : [];
  }
  if (!/^(?:cp|mv|(?:copy|move)-item)$/i.test(program)) return [];
  const option = /^(?:-[afprv]*t|--target-directory|-[Dd]estination)$/;
  const sources = operands(option);
  const target = valueAfter(option) ?? args.join("\0").match(/--target-directory=([^\0]+)/)?.[1] ?? sources.pop() ?? "";
  const isInto = target.endsWith("/") || isFolder(locate(target) ?? "");
  return sources.map((source) => (isInto ? `${target}/${basename(source)}` : target));
}

const POWERSHELL_TOKEN =
  /@(['"])\r?\n[\s\S]*?(?:\n\1@|$)|<#[\s\S]*?(?:#>|$)|(?<!\S)#.*|'(?:[^']+|'')*'?|"(?:[^"`]+|`[\s\S]|"")*"?|`\r?\n|`.|\\|\r|(?<![&>])&(?=\s)|\bif ?\(\$\?\)\s*\{|(?<=\s)\}/g;

/** PowerShell's plain forms as bash would have them: its quotes, comments, call operator and paths. */
export function fromPowerShell(line: string): string {
  return line.replace(POWERSHELL_TOKEN, (token) => {
    if (token === "\\") return "/";
    if (token.startsWith("@")) return "'… …'";
    if (/^['"]/.test(token)) return toShellWord(token.slice(1, -1).replaceAll("\\", "/"));
    if (/^`./.test(token)) return `\\${token.slice(1)}`;
    return /^(?:if|\})/.test(token) ? "\n" : " ";
  });
}
