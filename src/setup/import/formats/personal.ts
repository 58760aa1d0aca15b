import { isAboutPerson } from "../../../language/statements/about-person.js";
import { toHeadline } from "../../../text/headline.js";
import { addSections, type Note } from "./note.js";
import { blankLines, keepLines, listBlocks, listChapters, outermost, sliceLines } from "./outline.js";

const PERSON = "(?:me|the user|user|my human|your human|the human)";
const ABOUT_USER = [
  `about ${PERSON}|who i am|(?:my|personal|user(?:['’]?s)?) preferences|personal(?: (?:notes|info|information|details))?`,
  "关于我|關於我|(?:关于|關於)用[户戶]|(?:用[户戶]|[个個]人|我的)(?:偏好|喜好)",
  "私について|自己紹介|ユーザー?(?:について|の好み)|個人的な(?:好み|設定)",
  "나에 대해|자기소개|(?:사용자|개인) 선호(?:도| ?사항)?",
].join("|");
/** In a project's documents these name a feature; in an agent's memory, its user. */
const USER_IN_MEMORY =
  "(?:the )?user(?: (?:profile|info|facts|context))?|family|用[户戶](?:信息|画像)?|ユーザー情報|사용자 정보";

const HEADING = new RegExp(`^(?:${ABOUT_USER})$`, "i");
const HEADING_IN_MEMORY = new RegExp(`^(?:${ABOUT_USER}|${USER_IN_MEMORY})$`, "i");
/** The check for private matters was made for single statements, and raises false alarms on longer text. */
const STATEMENT_LENGTH = 240;

/** Moves the chapters whose heading says that they are about the user. */
export function takePersonalChapters(note: Note, heading = HEADING): void {
  const isPersonal = (title: string): boolean => heading.test(title.replace(/\(.*|[^\p{L}'’ ]/gu, "").trim());
  if (!note.text.split("\n").some((line) => isPersonal(line))) return;
  const chapters = outermost(listChapters(note.text).filter(({ title }) => isPersonal(title)));
  for (const { lines } of chapters) addSections(note, () => ({ destination: "personal" }), keepLines(note.text, lines));
  note.text = blankLines(
    note.text,
    chapters.map(({ lines }) => lines),
  );
}

/** An agent's own memory was never shared, and mixes facts about its user with the rest, so each statement is judged. */
export function takePersonalFacts(note: Note): void {
  takePersonalChapters(note, HEADING_IN_MEMORY);
  const facts = listBlocks(note.text)
    .filter(({ type }) => type === "listItem" || type === "paragraph")
    .map(({ lines }) => ({ lines, text: sliceLines(note.text, lines).replace(/^\s*(?:[-*+]|\d+[.)]) +/, "") }))
    .filter(({ text }) => isPersonalFact(text));
  for (const { lines, text } of facts) note.pieces.push({ ...toHeadline(text), lines, destination: "personal" });
  note.text = blankLines(
    note.text,
    facts.map(({ lines }) => lines),
  );
}

export function isPersonalFact(text: string): boolean {
  return text.length <= STATEMENT_LENGTH && isAboutPerson(text);
}
