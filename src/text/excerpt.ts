/** Markup that holds letters or digits: a link's target, a tag and a list item's number. Code is no markup. */
const WORDY_MARKUP =
  /(`[^`\n]+`)|(?<=\])(?:\([^()]{0,500}\)|\[[^[\]]{0,100}\])|<\/?[a-z][^<>]{0,500}>|^[ \t]*\d{1,9}[.)](?=[ \t])/gm;

/** Whether a summary only quotes the body, markup and omissions aside. */
export function isExcerpt(summary: string, body: string): boolean {
  return quotes(summary, body) || quotes(summary, body.replace(WORDY_MARKUP, "$1"));
}

function quotes(summary: string, body: string): boolean {
  const bare = (text: string): string => text.replace(/[^\p{L}\p{N}]+/gu, "");
  const whole = bare(body);
  let position = 0;
  return summary.split(/[;:,] | [=/] |…/).every((quote) => {
    position = whole.indexOf(bare(quote), position);
    return whole !== "" && position !== -1;
  });
}
