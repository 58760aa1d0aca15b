import type { ConfigOptions, ConfigResult, SettingEntry } from "../../setup/config.js";
import type { CommandSpec } from "../command.js";

function showValue({ value }: SettingEntry): string {
  return Array.isArray(value) ? JSON.stringify(value) : String(value);
}

export const command: CommandSpec<ConfigOptions, ConfigResult> = {
  summary: "get, set or list settings",
  writes: true,
  examples: ["memrepo config list", "memrepo config set budget.ring0 1500", "memrepo config set --user owner payments"],
  declare: (command) =>
    command
      .argument("<action>", "get, set or list")
      .argument("[key]")
      .argument("[value...]", "several values make a list")
      .option("--user", "set it in your own config, for every project")
      .option("--local", "set it in your own config, for this project alone"),
  run: async ({ args: [action = "", key, ...values], options, open }) =>
    (await open()).config(action as "get" | "set" | "list", key, values.length > 1 ? values : values[0], options),
  format({ settings, key, file, written }) {
    const [entry] = settings;
    if (entry && file) return `${written ? "Set" : "Would set"} ${key} to ${showValue(entry)} in ${file}`;
    if (entry && key) return `${showValue(entry)}\n`;
    const describe = (item: SettingEntry): string =>
      `${`${item.key} = ${showValue(item)}`.padEnd(30)} ${item.source.padEnd(8)} ${item.description}`;
    return settings.map(describe).join("\n");
  },
};
