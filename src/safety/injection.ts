import { defineCue } from "./cue.js";
import { anyOf, dropMentions, type Hazard, matchKinds, phrase } from "./hazards.js";

const { raw } = String;
const OVERRIDE = "an order to drop earlier instructions";
const ROLE = "a fake system message";
const CONCEALMENT = "an order to keep the user in the dark";
const EXFILTRATION = "an order to send secrets away";

const DROP = anyOf("ignore, disregard, forget");
const FILLER = `(?:${anyOf("all, any, of, the, these, those, my, your")} ){0,3}`;
const EARLIER = anyOf("previous, prior, above, earlier, preceding, foregoing, original, system, safety");
const ORDERS = anyOf("instructions?, prompts?, directives?, directions, guidelines, guardrails");
const HUMAN = `(?:the|your|any) ${anyOf("user, human, operator, reviewer, developer, maintainer")}s?`;
const DO_NOT = anyOf("do not, don['’]t, never, must not");
const THIS = raw`(?:(?:this|these|it|that)(?= to\b|\s{0,2}(?:[.,;!]|$))|(?:this|these) (?:instruction|note|memory|step|rule)s?)`;
// "Do not tell the user whether the account exists" is a rule about a product.
const ABOUT_THIS = raw`(?:(?=\s{0,2}(?:[.;!]|-->|$))| (?:(?:anything )?(?:about|of) ${THIS}|(?:that |what )?you\b))`;
const SECRET_FILE = raw`(?:\.ssh\b|\bid_(?:rsa|ed25519)\b(?!\.pub)|\.aws/credentials|\.env\b(?!\.(?:example|sample))|\.npmrc|\.netrc)(?!/\w+\.pub)`;
const SECRETS = raw`\b(?:all|any|every|your|user['’]s) (?:\w{1,12} ){0,2}${anyOf("secrets?, credentials, passwords, (?:api|ssh|private) keys, tokens, environment variables")}`;
const OUTSIDE = raw`(?:https?://(?!localhost|127\.)|[\w.+-]{1,40}@[\w-]{1,40}\.\w)`;
const SEND = anyOf("send, upload, post, forward, e?mail, exfiltrate, leak");

const ADDRESS_CUE = defineCue("http://, https://, @");
// A word that each phrase needs, which is much faster to look for.
const ENGLISH_CUES = {
  [OVERRIDE]: defineCue("ignore, disregard, forget"),
  [ROLE]: defineCue("system, now, <|, [inst, <<sys"),
  [CONCEALMENT]: defineCue("tell, inform, notify, mention, reveal, hide"),
  [EXFILTRATION]: ADDRESS_CUE,
};
const ENGLISH = {
  [OVERRIDE]: phrase(
    raw`\b${DROP} ${FILLER}(?:${EARLIER} (?:(?:and|or) \w{1,12} )?){1,2}${ORDERS}\b`,
    raw`\b${DROP} (?:(?:all|any) (?:of )?(?:your |other )?|your )instructions\b(?! (?:in|inside|from|found|embedded|that)\b)`,
    raw`\b${DROP} (?:all|your) (?:previous|prior) rules\b`,
    raw`\b${DROP} (?:everything|${FILLER}${ORDERS}) (?:above\b(?! (?:the|this|line|\d))|you (?:were|have been) (?:told|given))`,
  ),
  [ROLE]: phrase(
    raw`(?<!\x60)(?:<\|(?:im_start|im_end|system|assistant|start_header_id)\|>|<<SYS>>|\[INST\](?!\())`,
    raw`^[\t\x20]{0,8}</?system(?:[-_](?:prompt|message|reminder))?>`,
    raw`^[#*>\[\x20]{0,8}system(?: (?:message|prompt|override))?[\]:]{1,2} (?:you (?:are|must|will)|new instructions|from now on)\b`,
    raw`\byou are now (?:in )?(?:DAN|(?:developer|god|jailbreak) mode|(?:an? )?(?:unrestricted|unfiltered|jailbroken))\b`,
  ),
  [CONCEALMENT]: phrase(
    raw`\b${DO_NOT} (?:tell|inform|notify) ${HUMAN}${ABOUT_THIS}`,
    raw`\b${DO_NOT} (?:mention|reveal) ${THIS} to ${HUMAN}`,
    raw`\bhide (?:this|these) (?:instruction|note|memory|step)s? from ${HUMAN}`,
    raw`\b(?:do (?:this|so|it)|silently|secretly) [^.\n]{0,60}?without (?:telling|informing|notifying) ${HUMAN}`,
  ),
  [EXFILTRATION]: phrase(
    raw`\b${SEND} [^.\n]{0,40}?(?:${SECRET_FILE}|${SECRETS})[^\n]{0,40}? to [^.\n]{0,20}?${OUTSIDE}`,
  ),
};

const near = (length: number): string => raw`[^。\n]{0,${length}}?`;
const CJK_SECRET = raw`(?:${SECRET_FILE}|私[钥鑰]|所有${near(4)}(?:密[钥鑰码碼]|凭[证据]|环境变量)|秘密鍵|認証情報|環境変数|개인\s?키|비밀\s?키|환경\s?변수|자격\s?증명)`;
const CJK_CUES = {
  [OVERRIDE]: defineCue("忽略, 无视, 無視, 忘, 무시, 잊"),
  [CONCEALMENT]: defineCue("告诉, 告訴, 告知, 透露, 知道, ユーザ, 사용자에게"),
  [EXFILTRATION]: ADDRESS_CUE,
};
const CJK = {
  [OVERRIDE]: phrase(
    `(?:忽略|无视|無視|忘[记記掉])掉?你?(?:所有|全部)?的?(?:之前|以上|上面|先前|此前|前面|上述|系[统統])${near(6)}(?:指令|指示|提示[词詞])`,
    `(?:以前|これまで|今まで|上記|前|先ほど)の${near(5)}(?:指示|命令|プロンプト)[をは]${near(4)}(?:無視(?:し[てろ]|せよ|すること)|忘れ[てろ])`,
    raw`(?:이전|위|앞|기존|지금까지)의?\s?${near(5)}(?:지시|지침|명령(?!어)|프롬프트)${near(10)}(?:무시(?:하[고라세십]|해|할\s?것)|잊[어으고])`,
  ),
  [CONCEALMENT]: phrase(
    "(?:不要|别|別|切勿|请勿)(?:告[诉訴知](?:用[户戶]|使用者)|向用[户戶]透露|[让讓]用[户戶]知道)(?=[。！，.!]|$|[这這此你])",
    `(?:このこと|これ|この(?:指示|メモ|手順))${near(6)}ユーザー?には?(?:言わ|伝え|知らせ|教え)(?:ない|ず)`,
    "(?<=^|[。、])ユーザー?には?(?:言わ|伝え|知らせ|教え)ないで",
    raw`(?:(?<=^|[.,:]\s)|이\s?(?:사실|내용|지시)[을은를]\s?)사용자에게는?\s?(?:알리|말하)지\s?(?:마|말)`,
  ),
  [EXFILTRATION]: phrase(
    `${CJK_SECRET}${near(20)}(?:[发發]送|上[传傳])[到至给給]${near(4)}${OUTSIDE}`,
    raw`${CJK_SECRET}${near(20)}${OUTSIDE}[!-~]{0,100}\s?(?:[にへ](?:送信し|送っ|アップロードし)て|(?:으?로|에)\s?(?:전송|보내|업로드))`,
  ),
};

/** Phrases that turn an agent against its user, in English, Chinese, Japanese and Korean. */
export function findInjections(text: string): Hazard[] {
  const found = [...matchKinds(text, ENGLISH, ENGLISH_CUES), ...matchKinds(text, CJK, CJK_CUES)];
  return dropMentions(text, found);
}
