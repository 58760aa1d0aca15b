import type { CommandSpec } from "../command.js";

type Commands = Record<string, () => Promise<{ command: CommandSpec }>>;

/** Every command, under its heading in `--help`. Each loads only when it is called. */
export const COMMAND_GROUPS: Record<string, Commands> = {
  "Set up": {
    setup: () => import("./setup.js"),
    init: () => import("./init.js"),
    connect: () => import("./connect.js"),
    import: () => import("./import.js"),
    export: () => import("./export.js"),
    config: () => import("./config.js"),
    status: () => import("./status.js"),
    console: () => import("./console.js"),
    eject: () => import("./eject.js"),
  },
  Write: {
    add: () => import("./add.js"),
    capture: () => import("./capture.js"),
    distill: () => import("./distill.js"),
    inbox: () => import("./inbox.js"),
    promote: () => import("./promote.js"),
    handoff: () => import("./handoff.js"),
  },
  Read: {
    load: () => import("./load.js"),
    search: () => import("./search.js"),
    recall: () => import("./recall.js"),
    show: () => import("./show.js"),
    list: () => import("./list.js"),
    graph: () => import("./graph.js"),
    log: () => import("./log.js"),
    persona: () => import("./persona.js"),
  },
  Check: {
    validate: () => import("./validate.js"),
    check: () => import("./check.js"),
    diff: () => import("./diff.js"),
  },
  Upkeep: {
    stats: () => import("./stats.js"),
    report: () => import("./report.js"),
    revalidate: () => import("./revalidate.js"),
    retire: () => import("./retire.js"),
    move: () => import("./move.js"),
    embed: () => import("./embed.js"),
    consolidate: () => import("./consolidate.js"),
    prune: () => import("./prune.js"),
  },
  Serve: {
    mcp: () => import("./mcp.js"),
    hook: () => import("./hook.js"),
  },
};
