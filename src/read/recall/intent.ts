/** What a question is after: where work stands, what happened earlier, or simply a subject. */
export type Intent = "current" | "history" | "topic";

const CURRENT = [
  /\bwhere (?:were|are|was|did) (?:we|i)\b(?: (?:leave|left|stop|get)(?: off| to)?)?/,
  /\bwhat (?:were|are|was) (?:we|i) (?:doing|working on|up to)\b/,
  /\bwhat(?:'s|s| is) (?:next|left|blocked|the (?:current )?(?:status|state))\b/,
  /\b(?:catch me up|pick up where we left off|current (?:status|state)|^(?:continue|resume)$)\b/,
  /(?:我们|我們|咱们)?(?:上次|刚才|剛才)?(?:做|说|說|聊|进行|進行|进展|進展|干|讲|講)到哪[里裡儿兒]?[了啦]?/,
  /(?:当前|當前|目前|现在|現在)的?(?:进度|進度|进展|進展|状态|狀態)|(?:接下来|接下來|下一步)(?:要|该|該)?(?:做|干)?什[么麼]/,
  /どこまで(?:やった|進んだ|話した)(?:っけ)?|次は何|今の状況|어디까지 ?(?:했|진행|얘기)\S*|현재 상[황태]|다음 할 일/,
];

const HISTORY = [
  /\b(?:last time|previously|originally|back then|used to|in the past|history of)\b/,
  /\b(?:why|when|how|what) (?:did|had) (?:we|i|you)\b(?: (?:decide|choose|say|do)(?: to| on| about)?)?/,
  /\bwhy (?:do|don't|didn't|are|have) we\b|\bwhy (?:was|were)\b/,
  /上一?[次回]|之前|以前|当初|當初|当时|當時|(?:我们|我們|咱们)?(?:为什么|為什麼|为啥|为何|為何)(?:我们|我們)?(?:要|决定|決定)?/,
  /前回|以前|なぜ|どうして|지난번|저번|예전에|왜 /,
];

/** The intent, and the query without the words that only express it. */
export function readIntent(query: string): { intent: Intent; subject: string } {
  const text = query.replaceAll("’", "'").trim();
  if (text === "") return { intent: "current", subject: "" };
  const without = (from: string, cues: readonly RegExp[]): string =>
    cues.reduce((rest, cue) => rest.replace(new RegExp(cue, "gi"), " "), from);
  const lessCurrent = without(text, CURRENT);
  const subject = without(lessCurrent, HISTORY);
  return { intent: lessCurrent !== text ? "current" : subject !== text ? "history" : "topic", subject: subject.trim() };
}
