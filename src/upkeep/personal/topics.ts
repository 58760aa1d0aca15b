import { anyOf, matchText } from "../../language/packs/language.js";

/** A matter on which a person has one choice at a time. */
interface Topic {
  key: string;
  /** Each choice's spellings, as a list for `anyOf`. */
  choices: readonly string[];
  /** Must be there too, where the choices are common words. */
  about?: RegExp;
  unless?: RegExp;
}

const REPLY = matchText(`
  answer, repl(?:y|ies), respon[ds], expla[in], (?:talk|speak) to me, 回[答复覆], 解[释釋], 交流, [说說][话話],
  返[事答], 答え, 説明, 답변, 대답, 답해, 설명`);

const TOPICS: readonly Topic[] = [
  {
    key: "reply-language",
    about: REPLY,
    choices: [
      "english, 英[文语語], 영어",
      "chinese, 中文, 中国語, 중국어",
      "japanese, 日[文语], 日本語, 일본어",
      "korean, [韩韓][文语語], 韓国語, 한국어",
    ],
  },
  {
    key: "reply-length",
    about: REPLY,
    choices: [
      "short(?:er)?, brief, terse, concise, [简簡][短洁潔], 短, 짧, 간결",
      "long(?:er)?, detailed, thorough, verbose, [详詳][细細], 詳し, 자세, 상세",
    ],
  },
  {
    key: "indentation",
    choices: ["tabs?, 制表符, タブ, 탭", "spaces, 空格, スペース, 스페이스, 공백"],
    unless: matchText(
      "browser, \\bui\\b, dialog, page, window, [浏瀏][览覽]器, [页頁]面, ブラウザ, 画面, 브라우저, 화면",
    ),
  },
  {
    key: "quotes",
    choices: [
      "single quotes, [单單]引[号號], シングルクォート, 작은따옴표",
      "double quotes, [双雙]引[号號], ダブルクォート, 큰따옴표",
    ],
  },
  {
    key: "editor",
    choices: ["vim", "neovim, nvim", "emacs", "helix", "vs ?code", "zed", "intellij", "webstorm", "pycharm", "sublime"],
    unless: matchText("binding, keymap, shortcut, 快捷[键鍵], キーバインド, 단축키"),
  },
  {
    key: "shell",
    choices: ["bash", "zsh", "fish", "nushell", "powershell"],
    unless: matchText("script, [脚腳]本, スクリプト, 스크립트"),
  },
  { key: "package-manager", choices: ["npm", "pnpm", "yarn", "bun"] },
  {
    key: "theme",
    about: matchText("theme, mode, 主[题題], 模式, テーマ, モード, 테마, 모드"),
    choices: ["dark, [深暗]色, ダーク, 다크", "light, [浅淺亮]色, ライト, 라이트"],
  },
];

/** What stands just before or after a choice that the speaker turns down. */
const AGAINST_BEFORE = new RegExp(
  `${anyOf(`
    \\b(?:over|than|instead of|not|never|no|hate|dislike|stand|from|used to|don't)(?: \\w+)?,
    \\bprefer\\b…\\bto(?! (?:use|have|keep|get|indent|work|write)\\b), 不(?:太?喜[欢歡]|是|要|想|[习習][惯慣])?用?, [别別]用?,
    [讨討][厌厭]用?, 比起, 相比`)}\\s*$`,
  "i",
);
const AGAINST_AFTER = matchText(`
  ^.?\\s*(?:より|ではなく|じゃなく|[はが](?:嫌い|苦手|使わ|好きでは|好きじゃ)), ^\\s*(?:보다|말고|대신), ^.?\\s*(?:싫|안 )`);

const MATCHERS = TOPICS.map((topic) => ({
  ...topic,
  patterns: topic.choices.map((spellings) => new RegExp(`(?<![a-z])${anyOf(spellings)}(?![a-z])`, "gi")),
}));

export interface Stance {
  key: string;
  choice: number;
}

/** The known matters on which a preference names one choice, in whatever words or language. */
export function findStances(text: string): Stance[] {
  const isChosen = ({ index, 0: word }: RegExpExecArray): boolean =>
    !AGAINST_BEFORE.test(text.slice(0, index).replaceAll("’", "'")) &&
    !AGAINST_AFTER.test(text.slice(index + word.length));
  return MATCHERS.flatMap(({ key, patterns, about, unless }) => {
    if (about?.test(text) === false || unless?.test(text)) return [];
    const chosen = patterns.flatMap((pattern, choice) => ([...text.matchAll(pattern)].some(isChosen) ? choice : []));
    return chosen.length === 1 ? { key, choice: chosen[0] as number } : [];
  });
}
