import { AGENTS, type Agent, PROFILES, type Profile } from "../layout.js";
import type { Root } from "../root.js";
import { isYamlMap, type YamlMap, type YamlValue } from "../yaml/simple.js";
import type { SettingSource } from "./resolve.js";

/** The newest layout of stored files that this release reads, and the one it writes. */
export const FORMAT_VERSION = 1;

export type SettingValue = string | number | boolean | string[];

export interface Setting<Value extends SettingValue = SettingValue> {
  kind: "text" | "integer" | "boolean" | "list";
  default: Value;
  description: string;
  choices?: readonly string[];
  /** `user`: a repository cannot set it. `project`: only config.yaml can. Otherwise both can. */
  only?: "user" | "project";
  /** Its value is never printed. */
  isSecret?: boolean;
}

type Extras = Pick<Setting, "only" | "isSecret">;

function integer(fallback: number, description: string, extras?: Extras): Setting<number> {
  return { kind: "integer", default: fallback, description, ...extras };
}

function text(description: string, extras?: Extras): Setting<string> {
  return { kind: "text", default: "", description, ...extras };
}

function choice<const Value extends string>(
  choices: readonly Value[],
  description: string,
  extras?: Extras,
): Setting<Value> {
  return { kind: "text", default: choices[0] as Value, choices, description, ...extras };
}

function toggle(fallback: boolean, description: string, extras?: Extras): Setting<boolean> {
  return { kind: "boolean", default: fallback, description, ...extras };
}

function list(description: string, extras?: Extras): Setting<string[]> {
  return { kind: "list", default: [], description, ...extras };
}

function halfLife(days: number, type: string): Setting<number> {
  return integer(days, `Days after which ${type} has half its weight in ranking; 0 for no decay.`);
}

/** Only the user's, so that no clone can make them lose data. */
function retention(days: number, what: string): Setting<number> {
  return integer(days, `Days after which prune may remove ${what}; 0 for never.`, { only: "user" });
}

export const SWITCHES = ["memory", "recall", "capture", "redaction"] as const;
export type Switch = (typeof SWITCHES)[number];

function agentSwitches(): Record<`agents.${Agent}.${Switch}`, Setting<boolean>> {
  const entries = AGENTS.flatMap((agent) =>
    SWITCHES.map((name) => {
      const only = name === "redaction" ? "user" : undefined;
      return [
        `agents.${agent}.${name}`,
        toggle(name !== "capture", `In place of ${name}.enabled, for ${agent}.`, { only }),
      ];
    }),
  );
  return Object.fromEntries(entries);
}

/** A dot in a name is a level of nesting in YAML. */
export const SETTINGS = {
  format: integer(FORMAT_VERSION, "The version of the stored files' layout.", { only: "project" }),
  profile: choice<Profile>(PROFILES, "The folders that the root must have.", { only: "project" }),
  base: text("The reviewed branch. Default: the remote's default branch, else main, master, trunk or develop."),
  extends: list("Read-only roots beneath this one: submodules, folders or packages of the project.", {
    only: "project",
  }),
  trust: choice(
    ["all", "reviewed"],
    "With reviewed, agents get only what is on the base, and no change of this branch.",
  ),
  owner: { ...text("The owner of new memories."), default: "team" },
  forge: choice(["auto", "github", "gitlab"], "The kind of forge, for one whose name does not tell."),
  "propose.to": choice(
    ["inbox", "tree"],
    "With tree, an agent's team lessons go straight into the working tree. That is the default for a cloud agent.",
  ),
  "promote.signoff": toggle(false, "Add your Signed-off-by line to a promotion's commit."),
  "promote.subject": {
    ...text("The form of a promotion's subject, such as docs(memory): {subject}."),
    default: "memory: {subject}",
  },
  reviewAfterDays: integer(365, "Days after which validate asks for a memory's review; 0 for never.", {
    only: "project",
  }),
  "budget.ring0": integer(3000, "Tokens that Ring 0 may take in a load. Hooks give all of it."),
  "budget.load": integer(4000, "Tokens that one load may take."),
  "budget.recall": integer(2000, "Tokens that one recall may take."),
  "budget.bytes": integer(
    9500,
    "Bytes of Ring 0 in a load, and of one hook's reply. Agent hosts cut what exceeds 10,000.",
  ),
  "halfLife.default": halfLife(90, "a memory of any other type"),
  "halfLife.principle": halfLife(90, "a principle outside core and platform"),
  "halfLife.preference": halfLife(90, "a preference outside core and platform"),
  "halfLife.procedure": halfLife(90, "a procedure outside core and platform"),
  "halfLife.fact": halfLife(90, "a fact"),
  "halfLife.decision": halfLife(90, "a decision"),
  "halfLife.entity": halfLife(90, "an entity"),
  "halfLife.learning": halfLife(90, "a learning"),
  "halfLife.episode": halfLife(90, "an episode"),
  "halfLife.scenario": halfLife(180, "a scenario"),
  "halfLife.crystal": halfLife(180, "a crystal"),
  "halfLife.persona": halfLife(365, "a persona entry"),
  "retention.evidenceDays": retention(0, "a session's evidence"),
  "retention.sessionDays": retention(0, "session and daily notes"),
  "retention.hookDays": retention(30, "the record of what a session was told"),
  privateDir: text("A folder for private state, in place of git's own folder.", { only: "user" }),
  "redaction.enabled": toggle(true, "Remove secrets from transcripts before they are stored.", { only: "user" }),
  "redaction.patterns": list("Your own regular expressions for text that must never be stored.", { only: "user" }),
  "model.endpoint": text("The address of an OpenAI-compatible server, such as http://localhost:11434.", {
    only: "user",
  }),
  "model.name": text("The model to ask for.", { only: "user" }),
  "model.apiKey": text("The endpoint's key, if it needs one.", { only: "user", isSecret: true }),
  "model.command": text("auto, claude, codex, gemini, copilot or a full path to one; an endpoint wins.", {
    only: "user",
  }),
  "model.dailyRequests": integer(20, "Requests a day that hooks may send to the model; 0 for none.", { only: "user" }),
  "model.timeoutSeconds": integer(120, "Seconds to wait for one reply of the model.", { only: "user" }),
  "embeddings.endpoint": text("An OpenAI-compatible server that lets search and recall match by meaning too.", {
    only: "user",
  }),
  "embeddings.model": text("The embedding model to ask for.", { only: "user" }),
  "embeddings.apiKey": text("The embeddings endpoint's key, if it needs one.", { only: "user", isSecret: true }),
  "embeddings.weight": integer(30, "The percent of a score that meaning decides; 0 for words alone.", { only: "user" }),
  "embeddings.minSimilarity": integer(20, "The cosine, in percent, up to which a text counts as unrelated.", {
    only: "user",
  }),
  "embeddings.timeoutSeconds": integer(5, "Seconds that one search or recall may wait for vectors.", { only: "user" }),
  "memory.enabled": toggle(true, "Give agents memory through hooks and MCP."),
  "guards.enabled": toggle(true, "Let guards refuse and warn in your agents' sessions.", { only: "user" }),
  "personal.share": toggle(false, "Give agents your persona at the start, and your personal memory through MCP.", {
    only: "user",
  }),
  "recall.enabled": toggle(true, "Add the memories that fit each prompt."),
  "capture.enabled": toggle(false, "Capture and distil each session as it ends. connect turns this on."),
  ...agentSwitches(),
} satisfies Record<string, Setting>;

export type SettingName = keyof typeof SETTINGS;
export type Settings = { [Name in SettingName]: (typeof SETTINGS)[Name]["default"] };

export function isSettingName(name: string): name is SettingName {
  return Object.hasOwn(SETTINGS, name);
}

/** `budget.ring0` is `MEMREPO_BUDGET_RING0`. */
export function environmentName(name: SettingName): string {
  const words = name.replace(/(?<=[a-z])(?=[A-Z])|[.-]/g, "_");
  return `MEMREPO_${words.toUpperCase()}`;
}

/** Undefined when the text is not a value of this setting. */
export function readSettingValue(setting: Setting, typed: YamlValue): SettingValue | undefined {
  if (setting.kind === "list") {
    const items = Array.isArray(typed) ? typed : [typed];
    return items.every((item) => typeof item === "string") ? items.filter((item) => item !== "") : undefined;
  }
  if (typeof typed !== "string") return undefined;
  const word = typed.normalize("NFKC").trim().toLowerCase();
  if (setting.kind === "integer") return /^\d{1,15}(?:\.0)?$/.test(word) ? Number(word) : undefined;
  if (setting.kind === "boolean") {
    return /^(?:true|yes|on|1)$/.test(word) || (/^(?:false|no|off|0)$/.test(word) ? false : undefined);
  }
  return setting.choices ? setting.choices.find((choice) => choice === word) : typed.trim();
}

export function describeExpected({ kind, choices }: Setting): string {
  if (choices) return `one of: ${choices.join(", ")}`;
  return { text: "text", integer: "a whole number in plain digits", boolean: "true or false", list: "a list" }[kind];
}

/** Nested maps become dotted names. */
export function flattenSettings(map: YamlMap, prefix = ""): Array<[string, YamlValue]> {
  return Object.entries(map).flatMap(([key, value]): Array<[string, YamlValue]> => {
    const name = prefix + key;
    if (isYamlMap(value) && !isSettingName(name)) return flattenSettings(value, `${name}.`);
    return value === "" ? [] : [[name, value]];
  });
}

const PRECEDENCE: SettingSource[] = ["default", "project", "user", "environment"];

/** The setting that decides for `name`. An agent's own switch does, unless the general one comes from a source nearer to the user. */
export function settingInForce({ settingSources }: Root, name: SettingName): SettingName {
  if (!name.startsWith("agents.")) return name;
  const general = `${name.split(".")[2] as Switch}.enabled` as const;
  const [ownSource, generalSource = "default"] = [settingSources[name], settingSources[general]];
  return ownSource && PRECEDENCE.indexOf(ownSource) >= PRECEDENCE.indexOf(generalSource) ? name : general;
}

export function isSwitchedOn(root: Root, name: Switch, agent: Agent | undefined): boolean {
  return root.settings[settingInForce(root, agent ? `agents.${agent}.${name}` : `${name}.enabled`)] === true;
}
