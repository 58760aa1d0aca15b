import { isPersonal } from "../../language/cues.js";
import { findHomePaths, findShellPayloads } from "../../safety/hazards.js";
import { findControlCharacters, findHiddenInstructions, findInvisibleCharacters } from "../../safety/hidden-text.js";
import { findInjections } from "../../safety/injection.js";
import { findSecrets, redact } from "../../safety/redact.js";
import type { Draft, Intent } from "../../store/memory/draft.js";
import { inMib, LIMITS } from "../../text/limits.js";

/** Says why a draft must not be written, or nothing when it may pass. */
type Gate = (draft: Draft, intent: Intent) => string | undefined;

const SMALL_TALK = /^(?:ok(?:ay)?|yes|no|thanks|thank you|done|好的?|谢谢|继续|はい|了解|네|감사합니다)[\s\p{P}]*$/iu;
const ONLY_PUNCTUATION = /^[\s\p{P}]*$/u;

/** By the id of the `validate` rule that looks for the same thing. */
const HAZARD_FINDERS = {
  "control-character": findControlCharacters,
  "hidden-text": findInvisibleCharacters,
  "hidden-instruction": findHiddenInstructions,
  "prompt-injection": findInjections,
  "pipe-to-shell": findShellPayloads,
};

function allText(draft: Draft): string {
  const { title, summary, body, type, tags, paths, commands = [], guard = {}, source, evidence, details = {} } = draft;
  const { category = "", aliases = [], attributes = {}, relations = [] } = details;
  const pairs = Object.entries(attributes).map((pair) => pair.join("="));
  const ofEntity = [category, ...aliases, ...pairs, ...relations.map((relation) => relation.type)];
  const triggers = [...paths, ...commands, ...Object.values(guard).flat()];
  return [title, summary, body, type, ...tags, ...triggers, ...source, ...evidence, ...ofEntity].join("\n");
}

const size: Gate = (draft) =>
  Buffer.byteLength(allText(draft)) > LIMITS.fileBytes
    ? `It is over the limit of ${inMib(LIMITS.fileBytes)}. Split it.`
    : undefined;

const safety: Gate = (draft, { rules = {}, forbidden = [], typed = "" }) => {
  const text = allText(draft);
  if (redact(text, { forbidden, detect: "none" }).count > 0) {
    return "It holds text that you marked <private> or forbade in redaction.patterns.";
  }
  const [secret] = [text, typed].flatMap((each) => findSecrets(each));
  if (secret) return `It holds a secret (${secret.kind}). Say where the value is kept instead.`;
  for (const [rule, find] of Object.entries(HAZARD_FINDERS)) {
    const [hazard] = (rules[rule] ?? "error") === "error" ? find(text) : [];
    if (hazard) return `It holds ${hazard.kind}. Take that out, or lower the rule "${rule}" in policy.json.`;
  }
  return undefined;
};

const value: Gate = ({ summary, body, isImported }) =>
  !isImported && body === "" && (SMALL_TALK.test(summary) || ONLY_PUNCTUATION.test(summary))
    ? "It says nothing that a later session could use."
    : undefined;

const evidence: Gate = (draft) =>
  draft.evidence.some((item) => item.trim() !== "") ? undefined : "Nothing backs it. Say why it holds.";

const pollution: Gate = (draft, { rules = {} }) =>
  draft.layer !== "personal" && rules["home-path"] !== "off" && findHomePaths(allText(draft)).length > 0
    ? "It names one person's home folder. Use a path relative to the project, or ~."
    : undefined;

const layerAndScope: Gate = ({ layer, appliesTo, summary, body }, { isLayerChosen }) => {
  if (layer === "platform" && appliesTo === "all")
    return "A platform rule is for one agent. Name it with --applies-to.";
  if (layer === "core" && appliesTo !== "all") return "A rule for one agent belongs in platform. Use --layer platform.";
  if (layer !== "personal" && !isLayerChosen && isPersonal(`${summary}\n${body}`)) {
    return "It seems to be about a person. Use --layer personal, or --layer learnings if it is for the team.";
  }
  return undefined;
};

/** The first objection of the gates that look at a draft alone, in their order. */
export function findObjection(draft: Draft, intent: Intent): string | undefined {
  for (const gate of [size, safety, value, evidence, pollution, layerAndScope]) {
    const objection = gate(draft, intent);
    if (objection) return objection;
  }
  return undefined;
}
