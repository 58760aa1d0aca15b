import type { PersonaAction, PersonaOptions, PersonaResult } from "../../learn/personal/persona.js";
import type { CommandSpec } from "../command.js";

export const command: CommandSpec<PersonaOptions, PersonaResult> = {
  summary: "get, set or list your private preferences, by exact key",
  writes: true,
  examples: ["memrepo persona list", "memrepo persona set editor Helix", "memrepo persona get editor"],
  declare: (command) => command.argument("<action>", "get, set or list").argument("[key]").argument("[value...]"),
  run: async ({ args: [action, key, ...words], options, open }) =>
    (await open()).persona(action as PersonaAction, key, words.length > 0 ? words.join(" ") : undefined, options),
  format({ entries, key, value, written }) {
    if (written !== undefined) return `${written ? "Set" : "Would set"} ${key} in ${entries[0]?.path}`;
    if (key !== undefined) return value ?? "";
    const lines = entries.map(({ key, value, setBy, evidence }) => {
      return `${key} = ${value} (${setBy === "user" ? "set by you" : `from ${evidence.join(", ")}`})`;
    });
    return lines.join("\n") || 'No entries yet. "memrepo persona set" or "memrepo consolidate" makes them.';
  },
  notices: ({ key, value }) =>
    value === null ? [`No entry has the key "${key}". "memrepo persona list" shows the keys.`] : [],
  hasFailed: ({ value }) => value === null,
};
