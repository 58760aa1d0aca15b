import type { Agent } from "../layout.js";
import type { Root } from "../root.js";
import type { Switch } from "./definitions.js";
import type { SettingSource } from "./resolve.js";

const PRECEDENCE: SettingSource[] = ["default", "project", "user", "environment"];

/** A switch for one agent. Its own setting wins, unless the general one comes from a source nearer to the user. */
export function isSwitchedOn({ settings, settingSources }: Root, name: Switch, agent: Agent | undefined): boolean {
  const general = `${name}.enabled` as const;
  const own = agent && (`agents.${agent}.${name}` as const);
  const [ownSource, generalSource = "default"] = [own && settingSources[own], settingSources[general]];
  return own && ownSource && PRECEDENCE.indexOf(ownSource) >= PRECEDENCE.indexOf(generalSource)
    ? settings[own]
    : settings[general];
}
