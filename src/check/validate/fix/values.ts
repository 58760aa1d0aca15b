import { editFields } from "../../../store/edit-fields.js";
import { textOf } from "../../../store/memory.js";
import { isYamlMap } from "../../../store/yaml/simple.js";
import type { CompiledPolicy } from "../compile-policy.js";
import { respellings } from "../header.js";
import { quote } from "../rule.js";
import { isWaived } from "../waivers.js";
import { wrapInList } from "./edit-list.js";
import type { DurableFile, Edit, Mender } from "./mender.js";

const WORD_LISTS = ["tags", "supersedes"] as const;
const LISTS = [...WORD_LISTS, "paths", "commands", "cites", "relations"];

export const mendValues: Mender = ({ policy, hasFinding }) => {
  const lists = listFields(policy);
  return (file: DurableFile): Edit[] => {
    const { path, fields, layer } = file.memory;
    const values = {
      ...(hasFinding(path, "nonstandard-value") && respellings(fields, policy)),
      ...(hasFinding(path, "layer-mismatch") && { layer }),
    };
    return [
      ...Object.entries(values).map(([name, value]) => setValue(file, name, value)),
      ...(isWaived(file, "nonstandard-value") ? [] : lists.flatMap((name) => makeList(file, name))),
    ];
  };
};

export function setValue({ path, memory }: DurableFile, name: string, value: string): Edit {
  const isNumber = /^\d\.\d+$/.test(value);
  return {
    message: `${name} ${quote(textOf(memory.fields[name]))} becomes ${quote(value)}.`,
    apply: (bytes: Buffer): Buffer => editFields(path, bytes, { [name]: isNumber ? Number(value) : value }),
  };
}

/** Our own list fields, unless the team's schema gives one another type, and those that it makes lists. */
function listFields({ schema, rules }: CompiledPolicy): string[] {
  const properties = (schema as { properties?: Record<string, { type?: unknown }> } | undefined)?.properties ?? {};
  const ours = rules["nonstandard-value"] === "off" ? [] : LISTS.filter((name) => !properties[name]?.type);
  return [...ours, ...Object.keys(properties).filter((name) => properties[name]?.type === "array")];
}

function makeList({ path, memory }: DurableFile, name: string): Edit[] {
  const value = memory.fields[name];
  const holdsMaps = name === "cites" || name === "relations";
  if (holdsMaps ? !isYamlMap(value) : textOf(value) === "") return [];
  // Readers split these at commas; a glob keeps its own.
  const words = WORD_LISTS.find((list) => list === name);
  const apply = (bytes: Buffer): Buffer =>
    holdsMaps ? wrapInList(bytes, name) : editFields(path, bytes, { [name]: words ? memory[words] : [textOf(value)] });
  return [{ message: `${name} becomes a list.`, apply }];
}
