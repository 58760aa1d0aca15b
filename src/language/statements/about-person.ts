import { isPersonal } from "./index.js";

/** How an agent or a model names the human, and what the human would have said. */
const FIRST_PERSON: ReadonlyArray<[RegExp, string]> = [
  [/\b(?:the user|the human|^user)['’]s\b/gim, "my"],
  [/\b(?:the user|the human|^user) is\b/gim, "I am"],
  [/\b(?:the user|the human|^user) has\b/gim, "I have"],
  [/\b(?:the user|the human|^user) (prefer|like|dislike|love|hate|enjoy|live|feel)s\b/gim, "I $1"],
  [/^(?:该|該)?(?:用户|用戶|使用者)/gm, "我"],
  [/^ユーザー?(?=[はの])/gm, "私"],
  [/^사용자(?=[는의])/gm, "나"],
];

/** `isPersonal` for text that an agent or a model wrote, which speaks of the human as "the user". */
export function isAboutPerson(text: string): boolean {
  const asSaid = FIRST_PERSON.reduce((result, [third, first]) => result.replace(third, first), text);
  return isPersonal(text) || (asSaid !== text && isPersonal(asSaid));
}
