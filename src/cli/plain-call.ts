import type { Command } from "commander";
import type { CommandSpec } from "./command.js";

export interface PlainCall {
  args: string[];
  options: Record<string, unknown>;
}

type Parse = (value: string, earlier: unknown) => unknown;

/**
 * Reads the arguments of a command that agents run on every prompt, sparing it the 5 ms that Commander takes to load.
 * It knows only `--flag`, `--flag value` and optional words. Undefined leaves anything else, errors too, to Commander.
 */
export function readPlainCall(spec: CommandSpec, typed: readonly string[]): PlainCall | undefined {
  const flags = new Map<string, Parse | undefined>([
    ["--json", undefined],
    ["--root", String],
  ]);
  let takesWords = false;
  const recorder = {
    argument(name: string): object {
      takesWords = /^\[\w+\.\.\.\]$/.test(name);
      return recorder;
    },
    option(declared: string, _description: string, parse: Parse = String): object {
      const [, flag, value] = /^(--[\w-]+)( <[\w-]+>)?$/.exec(declared) ?? [];
      if (flag) flags.set(flag, value ? parse : undefined);
      return recorder;
    },
  };
  spec.declare?.(recorder as unknown as Command);

  const call: PlainCall = { args: [], options: {} };
  for (let at = 0; at < typed.length; at++) {
    const word = typed[at] as string;
    if (takesWords && !word.startsWith("-")) {
      call.args.push(word);
      continue;
    }
    const parse = flags.get(word);
    const value = parse && typed[++at];
    if (!flags.has(word) || (parse && value === undefined)) return undefined;
    const name = word.slice(2).replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
    call.options[name] = parse ? parse(value as string, call.options[name]) : true;
  }
  return call;
}
