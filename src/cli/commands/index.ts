import type { CommandSpec } from "../command.js";

type Commands = Record<string, () => Promise<{ command: CommandSpec }>>;

/** Every command, under its heading in `--help`. Each loads only when it is called. */
export const COMMAND_GROUPS: Record<string, Commands> = {
  "Set up": {
    init: () => import("./init.js"),
  },
  Write: {
    capture: () => import("./capture.js"),
  },
  Read: {
    search: () => import("./search.js"),
  },
  Check: {
    validate: () => import("./validate.js"),
  },
};
