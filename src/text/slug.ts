const MAX_SLUG_BYTES = 60;

/** Letters and digits of any script, lower case and NFC, joined by hyphens. Empty when the text has none. */
export function slugify(text: string): string {
  const words = text.normalize("NFKC").toLowerCase().replace(/['’]/g, "").normalize("NFC");
  let slug = "";
  for (const word of words.match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu) ?? []) {
    const visible = word.replace(/\p{Default_Ignorable_Code_Point}/gu, "");
    const longer = slug === "" ? visible : `${slug}-${visible}`;
    if (Buffer.byteLength(longer) > MAX_SLUG_BYTES) return slug === "" ? cutToBytes(visible) : slug;
    if (visible !== "") slug = longer;
  }
  return slug;
}

function cutToBytes(word: string): string {
  const characters = [...word].slice(0, MAX_SLUG_BYTES);
  while (Buffer.byteLength(characters.join("")) > MAX_SLUG_BYTES) characters.pop();
  return characters.join("");
}
