import type { AddOptions, AddResult } from "../../review/add/add.js";
import { AGENTS } from "../../store/layout.js";
import { decodeText } from "../../text/encoding.js";
import { readWithinLimit } from "../../text/limits.js";
import { type CommandSpec, commaList, repeated } from "../command.js";
import { withTriggerFlags } from "./trigger-flags.js";

const VERBS = { add: "Added", split: "Added", upgrade: "Added", merge: "Updated", revalidate: "Confirmed" };

async function readText(args: string[]): Promise<string> {
  return args.join(" ") === "-"
    ? decodeText(await readWithinLimit(process.stdin, "Standard input"), "Standard input")
    : args.join(" ");
}

export const command: CommandSpec<AddOptions, AddResult> = {
  summary: "write one memory, through the gates, into the working tree",
  writes: true,
  examples: [
    'memrepo add "Amounts are integers in cents, never floats." --path "src/billing/**"',
    'memrepo add "Refunds round half to even." --cite src/billing/money.ts#toCents',
    'memrepo add "The API listens on port 4100." --supersedes the-api-listens-on-port-3000-1f0c2e',
    'memrepo add "ledger: keeps the books." --type entity --category service --relation located_in=eu-west-1',
  ],
  declare: (command) =>
    withTriggerFlags(command)
      .argument("<text...>", "the statement, then any detail after a blank line; - reads standard input")
      .option("--title <text>", "an entity's name, too (default: the start of the text)")
      .option("--layer <layer>", "core, platform, learnings or personal (default: learnings)")
      .option("--type <type>", "such as anchor, decision, fact or procedure (default: fact)")
      .option("--tag <tags>", "comma-separated, or repeated", commaList)
      .option("--path <glob>", "files that it concerns, relative to the project; may be repeated", repeated)
      .option("--cite <code>", "code that it rests on: file, file#symbol or file:10-20; may be repeated", repeated)
      .option("--applies-to <agent>", `${AGENTS.join(", ")} (default: all)`)
      .option("--evidence <text>", "why it holds; may be repeated", repeated)
      .option("--expires <date>", "the last day on which it holds")
      .option("--category <kind>", "an entity's kind, such as service, person or region")
      .option("--alias <name>", "another name of the entity; may be repeated", repeated)
      .option("--attribute <key=value>", "a fact about the entity; may be repeated", repeated)
      .option(
        "--relation <type=target>",
        "to an id or a name, then ,since=<date> ,until=<date>; may be repeated",
        repeated,
      )
      .option("--supersedes <ids>", "the memories that it replaces", commaList)
      .option("--keep-both", "write it even though a memory says the same, and link the two"),
  run: async ({ args, options, open }) => (await open()).add(await readText(args), options),
  format({ decision, id, path, similar, reasons, diff }, { dryRun }) {
    if (decision === "conflict" || decision === "discard")
      return [`Nothing written (${decision}).`, ...reasons].join("\n");
    if (path === null) return ["Nothing written.", ...reasons, "To write it all the same, add --keep-both."].join("\n");
    if (dryRun) return [`Dry run (${decision}): ${path}`, ...reasons, diff].join("\n");
    const older = decision === "add" && similar.find((name) => !name.includes(":"));
    const hint = older
      ? [`If only one holds, retire the other: memrepo retire ${older} --reason "Replaced by ${id}"`]
      : [];
    return [`${VERBS[decision]} ${path}`, ...reasons, ...hint].join("\n");
  },
  hasFailed: ({ decision }) => decision === "conflict" || decision === "discard",
};
