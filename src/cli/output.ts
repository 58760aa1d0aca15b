// Memory is other people's text: an escape sequence in it must not reach the terminal.
const TERMINAL_CONTROL = /(?![\n\t]|\r\n)[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

function printable(text: string): string {
  const visible = text.replace(TERMINAL_CONTROL, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return visible.endsWith("\n") ? visible : `${visible}\n`;
}

export function printResult(text: string): void {
  if (text !== "") process.stdout.write(printable(text));
}

export function printNotice(text: string): void {
  process.stderr.write(printable(text));
}

export function printJson(value: object): void {
  printResult(JSON.stringify(value, undefined, 2));
}
