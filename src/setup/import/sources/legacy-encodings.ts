/** An encoding from before UTF-8, and how to tell that a text decoded with it reads as its language. */
export interface LegacyEncoding {
  /** As people know it. `TextDecoder` takes it too, unless there is a `label`. */
  name: string;
  label?: string;
  /** From 0 to 1. */
  plausibility(text: string): number;
  /** The least plausibility at which it is used without asking. */
  sureFrom: number;
}

// Frequent characters of everyday and technical writing. A wrong decoding hits them only by chance.
const HAN =
  "的一是不了在有我他中大上到以要就出也你生能而子那得下自之年作用道行所然家事成方多法如都同起看定天分好小部其些主理心本前但因只想日者意力它把十第公此已使情明性知全三工正外两高由很最重并物手向文体新加被等或及和与为提交代先改修查需必接口目名件置配命令通禁止返回值字型模格式安装包更保存服器表示每次可入支持避免系人后函注例失";
const SIMPLIFIED =
  "这个们来说时会对发过么现当没动还进样开从实无长机关点业将间问应请码测试运项数据库务规则须错误类构环变设认录须统释写检态档验证组单输调处";
const TRADITIONAL =
  "這個們來說時會對發過麼現當沒動還進樣開從實無長機關點業將間問應請碼測試運項數據庫務規則須錯誤類構環變設認錄統釋寫檢態檔驗證組單輸調處為與後於資料程執專案";
const KANA = /[ぁ-んァ-ヶー]/;
const KANJI = "使用必要実行変更場合確認設定作成追加削除開発環境日本語規約禁止関数型名前書読時間出力入理処対応";
const HANGUL =
  "이다는의에을를하가고지한로기서은사도리자대어수시인나정일해있으아스그것들적게전부상주만니요라면제보용합않없할했된되여야세마내문과와성경우때후및트드프코테커밋실행파변작업항반금터데확설치모든규칙먼저함개발추메러버명환";

/** The letters that each Western language adds to ASCII. Central European text, misread, mixes several. */
const ALPHABETS = ["àâçéèêëîïôùûüœ", "äöüßé", "áéíóúñüªº", "áàâãçéêíóôõúªº", "àèéìòù", "åäöé", "åæøé"];
const WESTERN_SIGNS = /[‘’‚“”„–—…•«»€£©®™°±×·§¿¡\u00a0]/g;

function shareOf(isFrequent: (character: string) => boolean): (text: string) => number {
  return (text) => {
    if (/[\u0080-\u009f\p{Co}]/u.test(text)) return 0;
    const characters = text.match(/[^\0-\x7f\p{P}\p{Z}→←─│├└]/gu) ?? [];
    // Two more in the divisor, so that one lucky character proves nothing.
    const hits = characters.filter(isFrequent);
    return new Set(hits).size < 3 ? hits.length / (characters.length + 2) / 4 : hits.length / (characters.length + 2);
  };
}

function western(text: string): number {
  const letters = text.replace(WESTERN_SIGNS, " ").toLowerCase();
  const added = letters.match(/[^\0-\x7f]/g) ?? [];
  // Another script shows as runs of accented letters, and a two-byte character as an accent or sign beside a capital.
  const isForeign = /[^\0-\x7f]{3}|(?<![a-z])[^\0-\x7f]{2}(?![a-z])/.test(letters) || /[^\0-\x7f]{4}/.test(text);
  if (isForeign) return 0;
  return ALPHABETS.some((alphabet) => added.every((letter) => alphabet.includes(letter))) ? 1 : 0.2;
}

const japanese = shareOf((character) => KANA.test(character) || KANJI.includes(character));

export const LEGACY_ENCODINGS: readonly LegacyEncoding[] = [
  {
    name: "GBK",
    label: "gb18030",
    plausibility: shareOf((han) => (HAN + SIMPLIFIED + TRADITIONAL).includes(han)),
    sureFrom: 0.3,
  },
  { name: "Big5", plausibility: shareOf((han) => (HAN + TRADITIONAL).includes(han)), sureFrom: 0.3 },
  { name: "Shift-JIS", plausibility: japanese, sureFrom: 0.4 },
  // Frequent characters of Big5, and Korean letters standing alone, have the bytes of kana here.
  { name: "EUC-JP", plausibility: japanese, sureFrom: 0.45 },
  { name: "EUC-KR", plausibility: shareOf((syllable) => HANGUL.includes(syllable)), sureFrom: 0.45 },
  { name: "Windows-1252", plausibility: western, sureFrom: 1 },
];
