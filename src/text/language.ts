const LANGUAGES = ["english", "chinese", "japanese", "korean"] as const;
type LanguageName = (typeof LANGUAGES)[number];

/** It goes by script, so whatever has no CJK counts as English. */
function languageOf(text: string): LanguageName {
  if (/[가-힣]/.test(text)) return "korean";
  if (/[ぁ-んァ-ン]/.test(text)) return "japanese";
  return /\p{Script=Han}/u.test(text) ? "chinese" : "english";
}

/** The language that most of the texts are in. */
function mainLanguageOf(texts: readonly string[]): LanguageName {
  const spoken = texts.map(languageOf);
  const share = (language: LanguageName): number => spoken.filter((other) => other === language).length;
  return LANGUAGES.reduce((best, language) => (share(language) > share(best) ? language : best));
}

/** Picks, from wordings in English, Chinese, Japanese and Korean, the one in the language of most of the texts. */
export function inLanguageOf(
  texts: readonly string[],
): (wordings: readonly [string, string, string, string]) => string {
  const at = LANGUAGES.indexOf(mainLanguageOf(texts));
  return (wordings): string => wordings[at] ?? wordings[0];
}
