import type { EmbedOptions, EmbedResult } from "../../index.js";
import { count } from "../../text/lines.js";
import { type CommandSpec, commaList } from "../command.js";

export const command: CommandSpec<EmbedOptions, EmbedResult> = {
  summary: "fetch the vectors that semantic search lacks",
  writes: true,
  examples: ["memrepo embed", "memrepo embed --layer all"],
  declare: (command) => command.option("--layer <names>", "as for search (default: all but personal)", commaList),
  run: async ({ options, open }) => (await open()).embed(options),
  format: ({ texts, added }, { dryRun }) =>
    dryRun
      ? `Dry run: up to ${count(texts, "text")} would be sent.`
      : `Embedded ${count(added, "text")}; ${texts - added} had a vector already.`,
};
