/** A plain transcript in which the human says each of these. */
export function said(...texts) {
  return texts.map((content) => `${JSON.stringify({ role: "user", content })}\n`).join("");
}
