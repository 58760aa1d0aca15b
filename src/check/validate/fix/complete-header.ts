import type { RootContent } from "mdast";
import type { DurableLayer } from "../../../store/layout.js";
import { type Draft, renderDraft } from "../../../store/memory/draft.js";
import { editFields } from "../../../store/memory/edit-fields.js";
import { parseMemoryFile } from "../../../store/memory/file.js";
import { type Memory, textOf } from "../../../store/memory/memory.js";
import type { YamlMap } from "../../../store/yaml/simple.js";
import { toHeadline, toTitle } from "../../../text/headline.js";
import { oneLine } from "../../../text/lines.js";
import { listNodes, parseMarkdown, sourceOf } from "../../../text/markdown/parse.js";
import type { CompiledPolicy } from "../compile-policy.js";
import type { DurableFile, Edit, Mender } from "./repair.js";

const MAY_BE_BLANK = ["source", "evidence", "supersedes"];

/** Gives a hand-written note the required fields that it lacks, with the values that `add` would give. */
export const completeHeader: Mender = ({ root, files, policy, hasFinding }) => {
  const taken = new Set(files.map(({ fields }) => textOf(fields?.id).normalize("NFC")));

  return ({ path, memory }: DurableFile): Edit[] => {
    if (!hasFinding(path, "missing-frontmatter") && !hasFinding(path, "frontmatter-schema")) return [];
    const lacking = policy.required_frontmatter_fields.filter((name) => isLacking(memory.fields, name));
    const draft = lacking.length > 0 ? toDraft(memory) : undefined;
    if (!draft) return [];

    // Readers have been taking the id from the file's name, and links may use it.
    const links = {
      ...(!taken.has(memory.id) && { id: memory.id }),
      ...(memory.date && { last_reviewed: memory.date }),
    };
    const rendered = renderDraft(draft, root.settings.owner, (id) => taken.has(id), links);
    const defaults = parseMemoryFile(path, rendered.bytes).fields ?? {};
    const names = lacking.filter((name) => Object.hasOwn(defaults, name) && isAllowed(policy, name, defaults));
    if (names.length === 0) return [];
    if (names.includes("id")) taken.add(textOf(defaults.id));
    const values = Object.fromEntries(names.map((name) => [name, defaults[name]]));
    const apply = (bytes: Buffer): Buffer => editFields(path, bytes, values);
    return [{ message: `The frontmatter gets ${names.join(", ")}.`, apply }];
  };
};

function isLacking(fields: YamlMap, name: string): boolean {
  if (Object.hasOwn(fields, name)) return fields[name] === "" && !MAY_BE_BLANK.includes(name);
  // Beside `Status: draft` or `applies-to: codex`, a default would say the opposite of what the author meant.
  const letters = (key: string): string => key.toLowerCase().replace(/[-_ ]/g, "");
  return !Object.keys(fields).some((key) => letters(key) === letters(name));
}

/** Undefined for a note with no words to describe it by. */
function toDraft({ fields, body, layer }: Memory): Draft | undefined {
  const note = describeNote(body);
  const summary = textOf(fields.summary) || note.summary || textOf(fields.title) || note.title;
  if (summary === "") return undefined;
  return {
    title: note.title || toTitle(summary),
    summary,
    body: "",
    layer: layer as DurableLayer,
    type: "fact",
    appliesTo: "all",
    tags: [],
    paths: [],
    source: ["Written by hand"],
    evidence: ["Stated by its author"],
  };
}

function isAllowed(policy: CompiledPolicy, name: string, defaults: YamlMap): boolean {
  const allowed = { layer: policy.allowed_layers, scope: policy.allowed_scopes, status: policy.allowed_statuses }[name];
  return allowed?.includes(textOf(defaults[name])) ?? true;
}

const MARKUP = /<!--.*?-->|^\[[ xX]\] |(?<=\n)[ \t]*> ?/gs;
const NOT_PROSE = /^[ \t]*(?:\||!\[|<\/?[a-z])/i;
const WORD = /[\p{L}\p{N}\p{Extended_Pictographic}]/u;
const CJK = "[\\p{Script=Han}\\p{Script=Hiragana}\\p{Script=Katakana}，。、：；！？]";
const WRAP_IN_CJK = new RegExp(`(?<=${CJK})\\n(?=${CJK})`, "gu");

/** A title and a summary in the note's own words. Both are empty when it has neither heading nor prose. */
function describeNote(body: string): { title: string; summary: string } {
  const { heading, paragraphs } = readProse(body);
  const [first = "", second = ""] = paragraphs;
  // "Before a release:" says nothing without what follows it.
  const lead = /[:：]$/.test(first) ? `${first}\n${second}` : first;
  const { summary } = toHeadline(oneLine(lead.replace(WRAP_IN_CJK, "")));
  return { title: heading || toTitle(summary), summary };
}

/** The heading that opens the note, and its paragraphs and lists, without code, tables or comments. */
function readProse(body: string): { heading: string; paragraphs: string[] } {
  const blocks = parseMarkdown(body)?.children ?? [];
  const textOf = (block: RootContent): string =>
    listNodes({ type: "root", children: [block] })
      .filter((node) => node.type === "paragraph")
      .map((node) => sourceOf(body, node).replace(MARKUP, "").trim())
      .filter((text) => WORD.test(text) && !NOT_PROSE.test(text))
      .join("\0")
      // List items seldom end in a stop, and would run into each other on one line.
      .replace(/(?<![.!?:;,。！？：；，])\0/g, ";\n")
      .replaceAll("\0", "\n");
  const opening = blocks.find((block) => block.type === "heading" || textOf(block) !== "");
  const heading = opening?.type === "heading" ? opening.children.map((node) => sourceOf(body, node)).join("") : "";
  return { heading: oneLine(heading), paragraphs: blocks.map(textOf).filter(Boolean) };
}
