import { defineCue, hasCue } from "../cue.js";
import { anyOf } from "../hazards.js";
import { matchEach, type Secret, type Suspect } from "./span.js";
import { isExample } from "./values.js";

/** Tokens that their issuers give a prefix: by kind, the prefixes and what follows. A kind names a group, with `_` for `-`. */
const SHAPES: Record<string, Record<string, RegExp>> = {
  aws_key: { "AKIA, ASIA, ABIA, ACCA": /[A-Z0-9]{16,}/ },
  github_token: { "ghp_, gho_, ghu_, ghs_, ghr_": /[A-Za-z0-9]{20,}/, github_pat_: /\w{22,}/ },
  gitlab_token: { "glpat-, gldt-, glrt-, glptt-, glcbt-": /[\w-]{20,}(?:\.[\w-]+){0,2}/ },
  slack_token: { xox: /[abeprs]-\d[A-Za-z0-9-]{9,}/, "xapp-": /\d[A-Za-z0-9-]{9,}/ },
  stripe_key: { "sk_, rk_": /(?:live|test)_[A-Za-z0-9]{10,}/, whsec_: /[A-Za-z0-9+/=]{20,}/ },
  google_key: { AIza: /[\w-]{30,}/, "ya29.": /[\w.-]{20,}/, "GOCSPX-": /[\w-]{20,}/ },
  package_token: {
    npm_: /[A-Za-z0-9]{30,}/,
    "pypi-AgE": /[\w-]{30,}/,
    dckr_pat_: /[\w-]{20,}/,
    rubygems_: /[a-f0-9]{40,}/,
  },
  cloud_key: {
    LTAI: /[A-Za-z0-9]{12,}/,
    AKID: /[A-Za-z0-9]{28,}/,
    "dop_v1_, doo_v1_, dor_v1_": /[a-f0-9]{40,}/,
    dapi: /[a-f0-9]{32,}/,
    "hvs., hvb.": /[\w-]{24,}/,
  },
  api_key: {
    "sk-": /[\w-]{16,}/,
    "hf_, gsk_, r8_, sbp_, ntn_, lin_api_, shpat_, shpss_, shpca_": /[A-Za-z0-9]{30,}/,
    "xai-, pplx-": /[A-Za-z0-9]{40,}/,
  },
  vault_token: { ops_ey: /[A-Za-z0-9+/=]{100,}/ },
  messaging_token: { "SG.": /[\w-]{16,}\.[\w-]{16,}/ },
  private_key: { "AGE-SECRET-KEY-1": /[A-Z0-9]{50,}/ },
  jwt: { eyJ: /(?<![_-]eyJ)[\w-]{8,}\.[\w-]{8,}\.[\w-]*/ },
};
// A Telegram token has the bot's number ahead of its prefix.
const BOT_TOKEN = /\d{8,10}:AA[\w-]{30,}/;
// Pasted JSON, URLs and terminal output put an escape such as \n, %3D or a colour code right before a token.
const TOKEN_START = /(?:(?<![A-Za-z])|(?<=\\[nrt]|(?:%|\\x|\\u00)[\dA-Fa-f]{2}|\[[\d;]{0,20}m))/;
const NAMED_SHAPES = Object.entries(SHAPES).map(([kind, shapes]) => {
  const sources = Object.entries(shapes).map(
    ([prefixes, rest]) => anyOf(prefixes.replaceAll(".", "\\.")) + rest.source,
  );
  return `(?<${kind}>${sources.join("|")})`;
});
const PREFIX = defineCue([...Object.values(SHAPES).flatMap(Object.keys), ":AA"].join(", "));
const KNOWN_TOKEN = new RegExp(`${TOKEN_START.source}(?:${NAMED_SHAPES.join("|")}|${BOT_TOKEN.source})`, "g");
// A name such as `sk-learn-notes`, or a memory id made from one.
const LOWER_CASE_WORDS = /^sk(?:-[a-z]{1,15}\d{0,2})+(?:-[a-f\d]{6})?$/;

export function* findKnownTokens(text: string): Generator<Suspect> {
  if (!hasCue(PREFIX, text)) return;
  for (const { 0: token, index: start, groups = {} } of matchEach(KNOWN_TOKEN, text)) {
    if (LOWER_CASE_WORDS.test(token.slice(0, 200))) continue;
    const group = Object.keys(groups).find((name) => groups[name] !== undefined) ?? "messaging_token";
    yield { kind: group.replace("_", "-"), start, end: start + token.length, certain: !isExample(token) };
  }
}

const KEY_CUE = defineCue("PRIVATE KEY");
const KEY_LABEL = /[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}/;
const KEY_BEGIN = new RegExp(`-{4,5} ?BEGIN ${KEY_LABEL.source}`, "g");
const KEY_END = new RegExp(`-{4,5} ?END ${KEY_LABEL.source}`, "g");
const KEY_MATERIAL = /[A-Za-z0-9+/]{20}/;
const ONLY_NAMED = /^[`'"]?[ ,.;)]{1,2}\p{Ll}{1,12}\s|^[`'"][);]/u;

/** A key that lacks its end line runs to the end of the text, unless the header is only named, in prose or code. */
export function* findPrivateKeys(text: string): Generator<Suspect> {
  if (!hasCue(KEY_CUE, text)) return;
  let covered = 0;
  for (const { 0: header, index: start } of matchEach(KEY_BEGIN, text)) {
    if (start < covered) continue;
    const bodyStart = start + header.length;
    const opening = text.slice(bodyStart, bodyStart + 300);
    if (ONLY_NAMED.test(opening) && !holdsBase64(opening)) continue;
    KEY_END.lastIndex = bodyStart;
    const closed = KEY_END.test(text);
    covered = closed ? KEY_END.lastIndex : text.length;
    const certain = KEY_MATERIAL.test(text.slice(bodyStart, covered)) || (!closed && !opening.startsWith("`"));
    yield { kind: "private-key", start, end: covered, certain };
  }
}

/** Two in five characters of base64 are capitals. A long path, name or commit hash has far fewer. */
function holdsBase64(text: string): boolean {
  const runs = text.split(/[^A-Za-z0-9+/]+/).filter((run) => KEY_MATERIAL.test(run));
  return runs.some((run) => run.replace(/[^A-Z]/g, "").length >= run.length / 5);
}

const LONG_RUN = /(?<![\w+/\\-])[\w+/-]{32,}={0,2}|(?<=\\[nrt])[\w+/-]{32,}={0,2}/g;
const CHECKSUM = /^sha\d{1,3}-/;
// A change of character class, other than the capital that starts a word.
const CLASS_CHANGE = /[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])/g;
// Random base64 changes at about 0.42 of its characters, camelCase names and paths at under 0.2.
const MIN_CHANGE_RATE = 0.27;

/** Keys with no known prefix and no label. They mix both cases and digits, which hashes and UUIDs never do. */
export function* findRandomStrings(text: string): Generator<Secret> {
  for (const { 0: run, index: start } of matchEach(LONG_RUN, text)) {
    const sample = run.slice(0, 256);
    if (CHECKSUM.test(sample) || !/[g-z]/.test(sample) || !/[G-Z]/.test(sample) || !/\d/.test(sample)) continue;
    const letters = sample.replace(/[a-f\d-]{12,}/g, "-");
    const changes = letters.match(CLASS_CHANGE)?.length ?? 0;
    if (changes / sample.length >= MIN_CHANGE_RATE) yield { kind: "random-string", start, end: start + run.length };
  }
}
