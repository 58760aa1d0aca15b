import { AGENTS, type Agent } from "../../store/layout.js";
import type { Root } from "../../store/root.js";
import { SWITCHES, type Switch } from "../../store/settings/definitions.js";
import { isSwitchedOn } from "../../store/settings/switches.js";

/** What holds in general (`all`) and for each agent, once every source of settings is counted. */
export type Switches = Record<"all" | Agent, Record<Switch, boolean>>;

export function readSwitches(root: Root): Switches {
  const entries = [undefined, ...AGENTS].map((agent) => [
    agent ?? "all",
    Object.fromEntries(SWITCHES.map((name) => [name, isSwitchedOn(root, name, agent)])),
  ]);
  return Object.fromEntries(entries);
}
