const LEADING_FLAGS = /^(?:\(\?[aimsu]+\))+/;
// Escapes and character classes are matched whole, so that nothing within them is taken for syntax.
const ESCAPE = /\\./s;
const CLASS = /\[\^?\]?(?:\\.|[^\]\\])*\]/s;
const PYTHON_ONLY = /\(\?P<|\(\?P=\w+\)|\{,(?=\d+\})/;
const TOKEN = new RegExp([ESCAPE, CLASS, PYTHON_ONLY].map(({ source }) => source).join("|"), "gs");

const SPELLINGS: Record<string, string> = {
  "\\A": "(?<![^])",
  "\\Z": "(?![^])",
  "(?P<": "(?<",
  "{,": "{0,",
};

/** Compiles a policy's pattern. The blueprint's validator is in Python, so that dialect's spellings work too. */
export function compilePattern(pattern: string): RegExp {
  const leading = LEADING_FLAGS.exec(pattern)?.[0] ?? "";
  const flags = [..."ims"].filter((flag) => leading.includes(flag)).join("");
  return new RegExp(pattern.slice(leading.length).replace(TOKEN, translate), `g${flags}`);
}

function translate(token: string): string {
  if (token.startsWith("(?P=")) return `\\k<${token.slice("(?P=".length, -1)}>`;
  return SPELLINGS[token] ?? token.replace(/^(\[\^?)\](?=.)/s, "$1\\]");
}
