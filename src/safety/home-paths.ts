import { defineCue, hasCue } from "./cue.js";
import type { Hazard } from "./hazard.js";
import { matchEach } from "./secrets/match.js";

const CUE = defineCue("/home/, /Users/, /Users\\, \\Users/, \\Users\\");
const UNIX_HOMES = /(?:(?<![\w.:/~})\]>*-])|(?<=file:\/\/|\/mnt\/[a-z]|\w:))\/(?:home|Users)\//;
const WINDOWS_HOMES = /\b[A-Za-z]:(?:\\{1,2}|\/)Users(?:\\{1,2}|\/)/;
const NAME = /(?<name>[\p{L}\p{N}][\p{L}\p{N}._-]{0,40}(?: \p{Lu}\p{Ll}{1,20}(?=\\))?)[\\/]/u;
const HOME_PATH = new RegExp(`(?:${UNIX_HOMES.source}|${WINDOWS_HOMES.source})${NAME.source}`, "gu");

const PLACEHOLDER = /^(?:(?:your|my|some)?[_-]?(?:user)?[_-]?(?:name)?|you|me|example|foo|x+|\d+|用户名|ユーザー名)$/i;
// The accounts of CI runners, containers and cloud images are the same for everybody.
const SHARED_ACCOUNT =
  /^(?:runner(?:admin)?|node|ubuntu|ec2-user|vscode|codespace|gitpod|vagrant|linuxbrew|circleci|travis|jenkins|jovyan|app(?:user)?|deploy|git|nonroot|site|shared|public|default)$/i;
const ROUTE_AHEAD =
  /\b(?:GET|POST|PUT|PATCH|DELETE|[Rr]outes?|[Ee]ndpoints?|URLs?|href=|navigates? to|redirects? to)[ :`"']{1,3}$/;
const PAGE = /^(?:dashboard|settings|profile|index|feed|about|login|search|components|pages)$/i;

/** Paths into one person's home folder, which name that person and work on no other machine. */
export function findHomePaths(text: string): Hazard[] {
  const found: Hazard[] = [];
  if (!hasCue(CUE, text)) return found;
  for (const { 0: path, index: start, groups } of matchEach(HOME_PATH, text)) {
    if ([PLACEHOLDER, SHARED_ACCOUNT, PAGE].some((pattern) => pattern.test(groups?.name ?? ""))) continue;
    if (ROUTE_AHEAD.test(text.slice(Math.max(start - 20, 0), start))) continue;
    found.push({ kind: "one person's home folder", start, end: start + path.length });
  }
  return found;
}
