import type { ShowResult } from "../../read/lookup/show.js";
import { isPrivate } from "../../store/layout.js";
import { USER_ORIGIN } from "../../store/origins.js";
import { writeFields } from "../../store/yaml/write.js";
import type { CommandSpec } from "../command.js";

export const command: CommandSpec<object, ShowResult> = {
  summary: "print one memory, candidate, turn or section of an instruction file",
  examples: ["memrepo show store-money-as-integer-cents-3f9a1c", "memrepo show C3", "memrepo show AGENTS.md:12"],
  declare: (command) =>
    command.argument(
      "<id>",
      "its id, its path in the root, an entity's name or alias, a candidate such as C3, a turn's id, or file:line",
    ),
  run: async ({ args: [id = ""], open }) => (await open()).show(id),
  format({ path, origin, layer, status, reviewed, base, supersededBy, fields, body }) {
    const remarks = [
      supersededBy.length > 0 && status === "superseded" ? `superseded by ${supersededBy.join(", ")}` : status,
      ...(origin ? [`from ${origin}, read-only`] : []),
      ...(base && !reviewed && !isPrivate(layer) && origin !== USER_ORIGIN ? [`unreviewed: differs from ${base}`] : []),
    ];
    return [`${path} (${remarks.join("; ")})\n`, writeFields(fields), body].filter(Boolean).join("\n");
  },
};
