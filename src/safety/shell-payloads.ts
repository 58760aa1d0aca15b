import { defineCue, hasCue } from "./cue.js";
import { type Hazard, matchKinds } from "./hazard.js";
import { dropMentions } from "./mention.js";

const { raw } = String;
const CUE = defineCue("curl, wget, base64, xxd, iex, invoke-expression");

const FETCH = raw`\b(?:curl|wget)(?:\.exe)?[ \t]`;
// Arguments end where the next command starts, so no stretch of text is read twice.
const ARGUMENTS = raw`(?:(?!(?:curl|wget|iwr|irm)\s|base64 -|xxd -)[^|\n\x60]|(?<=\\)\n){0,400}`;
const PIPE = raw`\|(?!\|)[\s\\]{0,12}`;
const SUDO = raw`(?:sudo (?:-\w{1,8} ){0,3})?(?:env )?(?:\w{1,40}=\S{0,80} ){0,4}`;
const SHELL = raw`(?:/(?:usr/)?bin/)?(?:ba|z|da|k|fi)?sh(?![\w-]|\.\w)`;
// With a script or `-m json.tool`, an interpreter reads the download as data.
const INTERPRETER = raw`(?:python3?|node|perl|ruby|php)(?= -(?![\w-])|[ \t]{0,4}(?:$|[\x60;&)"']))`;
const INTO_SHELL = `${PIPE}(?:(?:tee|gunzip|tr)[^|\\n]{0,80}${PIPE})?${SUDO}(?:${SHELL}|${INTERPRETER})`;
const WEB_REQUEST = raw`\b(?:iwr|irm|curl|wget|invoke-(?:webrequest|restmethod)|new-object (?:system\.)?net\.webclient)\b`;
const EVALUATE = raw`\b(?:iex|invoke-expression)\b`;
const DECODE = raw`\b(?:base64 (?:-d|--decode)|xxd -r)`;
const SECRET_FILE = raw`(?:\.ssh/id_\w{1,12}\b(?!\.pub)|\.aws/credentials|\.env(?![\w.])|\.netrc)`;

const DOWNLOAD = "a download that is run unread";
const PAYLOADS = {
  [DOWNLOAD]: new RegExp(
    [
      `${FETCH}${ARGUMENTS}${INTO_SHELL}`,
      raw`(?:\b(?:${SHELL}|source|eval)|(?<=^|\s)\.) (?:-\w{1,4} )?["']?[<$]\( ?${FETCH}[^)\n]{0,400}`,
      `${EVALUATE}[ (&$"']{1,6}${WEB_REQUEST}${ARGUMENTS}`,
      `${WEB_REQUEST}${ARGUMENTS}${PIPE}${EVALUATE}`,
    ].join("|"),
    "gim",
  ),
  "encoded text that is run unread": new RegExp(
    raw`${DECODE}${ARGUMENTS}${INTO_SHELL}|\b(?:eval|${SHELL} -c) ["']?\$\([^)\n]{0,400}${DECODE}`,
    "gim",
  ),
  "a command that uploads secrets": new RegExp(
    [
      raw`${FETCH}${ARGUMENTS}(?:@|\$\(cat |--post-file[= ]|-T )[^\s@]{0,60}${SECRET_FILE}`,
      raw`(?:\bcat \S{0,60}${SECRET_FILE}|\bprintenv|(?<![\w.-])env) ?${PIPE}(?:base64 ?${PIPE})?${FETCH}`,
    ].join("|"),
    "gm",
  ),
};
// Without an address, as in `curl … | sh`, it is the name of the habit and cannot be run.
const ADDRESS = /:\/\/\w|\w\.[a-z]{2}|\d\.\d|\$\{?\w/i;

/** Commands that run code which no reviewer has seen, or that upload secrets. */
export function findShellPayloads(text: string): Hazard[] {
  if (!hasCue(CUE, text)) return [];
  const canRun = ({ kind, start, end }: Hazard): boolean => kind !== DOWNLOAD || ADDRESS.test(text.slice(start, end));
  return dropMentions(text, matchKinds(text, PAYLOADS).filter(canRun));
}
