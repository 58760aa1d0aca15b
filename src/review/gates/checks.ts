import { checkFile } from "../../check/validate/validate.js";
import { isPersonal } from "../../language/cues.js";
import { findHomePaths, findShellPayloads } from "../../safety/hazards.js";
import { findControlCharacters, findHiddenInstructions, findInvisibleCharacters } from "../../safety/hidden-text.js";
import { findInjections } from "../../safety/injection.js";
import { findSecrets, mayHoldCredential, redact } from "../../safety/redact.js";
import type { Draft, Intent } from "../../store/memory/draft.js";
import { type Candidate, isForTeam } from "../../store/private/candidate.js";
import type { Root } from "../../store/root.js";
import { inMib, LIMITS } from "../../text/limits.js";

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

function textsIn(value: unknown): string[] {
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(textsIn) : [String(value)];
}

function allText(draft: Draft): string {
  const { title, summary, body, type, tags, paths, commands = [], guard = {}, source, evidence, details = {} } = draft;
  const { category = "", aliases = [], attributes = {}, relations = [] } = details;
  const pairs = Object.entries(attributes).map((pair) => pair.join("="));
  const ofEntity = [category, ...aliases, ...pairs, ...relations.map((relation) => relation.type)];
  const triggers = [...paths, ...commands, ...textsIn(guard)];
  return [title, summary, body, type, ...tags, ...triggers, ...source, ...evidence, ...ofEntity].join("\n");
}

/** Why a draft must not be written: the first objection of the gates that look at a draft alone. */
export function findObjection(draft: Draft, intent: Intent): string | undefined {
  const { layer, appliesTo, summary, body, evidence, isImported } = draft;
  const text = allText(draft);
  if (Buffer.byteLength(text) > LIMITS.fileBytes)
    return `It is over the limit of ${inMib(LIMITS.fileBytes)}. Split it.`;
  const danger = findDanger(text, intent);
  if (danger) return danger;
  if (!isImported && body === "" && (SMALL_TALK.test(summary) || ONLY_PUNCTUATION.test(summary)))
    return "It says nothing that a later session could use.";
  if (evidence.every((item) => item.trim() === "")) return "Nothing backs it. Say why it holds.";
  if (layer === "personal") return undefined;
  if (intent.rules?.["home-path"] !== "off" && findHomePaths(text).length > 0)
    return "It names one person's home folder. Use a path relative to the project, or ~.";
  if (layer === "platform" && appliesTo === "all")
    return "A platform rule is for one agent. Name it with --applies-to.";
  if (layer === "core" && appliesTo !== "all") return "A rule for one agent belongs in platform. Use --layer platform.";
  if (!intent.isLayerChosen && isPersonal(`${summary}\n${body}`))
    return "It seems to be about a person. Use --layer personal, or --layer learnings if it is for the team.";
  return undefined;
}

/** Why a candidate needs a person's word before it goes into git. Redaction will always miss some secrets. */
export function findDoubt(candidate: Candidate): string | undefined {
  const { id, draft, why, revision } = candidate;
  const changed = revision?.changes.flatMap(({ fields, body }) => [fields.title, fields.summary, body]) ?? [];
  // Sessions' ids are random, and a guard's patterns are full of signs.
  const words = { ...draft, source: [], guard: { bad: draft.guard?.bad ?? [], good: draft.guard?.good ?? [] } };
  if (!isForTeam(candidate) || !mayHoldCredential([allText(words), why, ...changed].join("\n"))) return undefined;
  return `It may hold a credential, so only a person can promote it. Take that out with "memrepo inbox edit ${id}", or if it is none: memrepo promote ${id} --not-secret ${id}`;
}

/** Why a text must not be kept for agents to read: a secret, hidden text or an injection. */
export function findDanger(
  text: string,
  { rules = {}, forbidden = [], typed = "" }: Partial<Intent>,
): string | undefined {
  if (redact(text, { forbidden, detect: "none" }).count > 0)
    return "It holds text that you marked <private> or forbade in redaction.patterns.";
  const [secret] = [text, typed].flatMap((each) => findSecrets(each));
  if (secret) return `It holds a secret (${secret.kind}). Say where the value is kept instead.`;
  for (const [rule, find] of Object.entries(HAZARD_FINDERS)) {
    const [hazard] = (rules[rule] ?? "error") === "error" ? find(text) : [];
    if (hazard) return `It holds ${hazard.kind}. Take that out, or lower the rule "${rule}" in policy.json.`;
  }
  return undefined;
}

/** The errors that `validate` would find in a file after a change, and did not find before it. */
export function findNewErrors(
  root: Root,
  path: string,
  before: Buffer | undefined,
  after: Buffer | undefined,
  only?: string,
): string[] {
  const errorsOf = (content: Buffer | undefined): string[] =>
    (content ? checkFile(root, path, content) : [])
      .filter(({ severity, rule }) => severity === "error" && rule === (only ?? rule))
      .map(({ message, rule }) => `${message} (${rule})`);
  const earlier = errorsOf(before);
  return errorsOf(after).filter((error) => !earlier.includes(error));
}
