/** Whether a summary only quotes the body, markup and omissions aside. */
export function isExcerpt(summary: string, body: string): boolean {
  const bare = (text: string): string => text.replace(/[^\p{L}\p{N}]+/gu, "");
  const whole = bare(body);
  let position = 0;
  return summary.split(/[;:,] | [=/] |…/).every((quote) => {
    position = whole.indexOf(bare(quote), position);
    return whole !== "" && position !== -1;
  });
}
