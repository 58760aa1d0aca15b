// A forge reads commands in commit messages and pull requests. A memory that mentions one must not give it.

const CI_SWITCH = /\[((?:skip|no)[ _-]\w+|\w+[ _-]skip)\]/gi;
const CLOSING_WORD =
  /\b(?:clos|fix|resolv|implement)(?:e|es|ed|ing|s)?(?=:? +(?:issues? +)?(?:[\w./-]{0,200}#\d|GH-\d|https?:))/gi;
/** A code span comes first, since nothing in it is a mention. */
const MENTION = /\\.|(`+)[^\n]*?\1|@(?=\w)/g;

/** `[skip ci]` becomes `(skip ci)`, and `fixes #12` becomes `"fixes" #12`. */
export function withoutForgeCommands(text: string): string {
  return text.replace(CI_SWITCH, "($1)").replace(CLOSING_WORD, '"$&"');
}

/** For Markdown, in which @name would notify someone. */
export function withoutMentions(markdown: string): string {
  return markdown.replace(MENTION, (found) => (found === "@" ? "@&#8203;" : found));
}
