import { isYamlMap, type YamlMap, type YamlValue } from "../yaml/simple.js";
import { isSettingName, type Setting, type SettingValue } from "./definitions.js";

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
