import { stem } from "porter2";

// Words that also name things in code (all, any, before, after, down, up, off, out, once, only) are left searchable.
const STOP_WORDS = new Set(
  `a about also am an and are as at be because been being both but by can cannot could did do does doing done each for
  from had has have having he her here hers herself him himself his how i if in into is it its itself just may me might
  must my myself no nor not of on or our ours ourselves shall she should so some such than that the their theirs them
  themselves then there these they this those to too us very was we were what when where whether which while who whom
  whose why will with would you your yours yourself`.split(/\s+/),
);

// Each entry is a base form and the forms that no stemmer reaches. Those with a second sense (left, bit) are left out.
const IRREGULAR_FORMS = `become became,begin began begun,bind bound,break broke broken,bring brought,build built,
  buy bought,catch caught,child children,choose chose chosen,come came,deal dealt,dig dug,draw drew drawn,
  drink drank drunk,drive drove driven,eat ate eaten,fall fell fallen,feed fed,feel felt,fight fought,find found,
  fly flew flown,forbid forbade forbidden,forget forgot forgotten,freeze froze frozen,get got gotten,give gave given,
  go goes went gone,grow grew grown,hang hung,hear heard,hide hid hidden,hold held,index indices,keep kept,
  know knew known,lead led,learn learnt,lose lost,make made,mean meant,meet met,override overrode overridden,
  overwrite overwrote overwritten,pay paid,rebuild rebuilt,rerun reran,rewrite rewrote rewritten,ride rode ridden,
  rise risen,run ran,say said,see saw seen,seek sought,sell sold,send sent,shake shook shaken,show shown,
  shrink shrank shrunk,sing sang sung,sit sat,sleep slept,speak spoke spoken,spend spent,spin spun,stand stood,
  steal stole stolen,stick stuck,swim swam swum,take took taken,teach taught,tear tore torn,tell told,think thought,
  throw threw thrown,understand understood,undo undid undone,wake woke woken,wear wore worn,win won,
  withdraw withdrew withdrawn,write wrote written`;

const BASE_FORMS = new Map<string, string>();
for (const entry of IRREGULAR_FORMS.split(",")) {
  const [base = "", ...forms] = entry.trim().split(" ");
  for (const form of forms) BASE_FORMS.set(form, base);
}

const NEGATED_AUXILIARY = /^[a-z]+n't$/i;
const CLITIC = /'(?:s|d|m|ll|re|ve)$/i;
const PLAIN_WORD = /^[a-z]+$/;

/** `Ada's` is `Ada`; `won't` and its kin come down to the stop word `not`. */
export function withoutContraction(word: string): string {
  return NEGATED_AUXILIARY.test(word) ? "not" : word.replace(CLITIC, "");
}

/** The term for a lower-case word, or nothing for a stop word. Only a word of plain letters is stemmed. */
export function englishTerm(word: string): string | undefined {
  if (STOP_WORDS.has(word)) return undefined;
  return PLAIN_WORD.test(word) ? stem(BASE_FORMS.get(word) ?? word) : word;
}
