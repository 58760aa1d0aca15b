import { writeSync } from "node:fs";
import { explainSystemError, type MemrepoError, systemCode } from "../text/errors.js";

// Memory is other people's text: an escape sequence in it must not reach the terminal.
const TERMINAL_CONTROL = /[^\t\n\r -~\u00a0-\u2029\u202f-\u2065\u206a-\uffff]|\r(?!\n)/g;

export function withoutControls(text: string): string {
  return text.replace(TERMINAL_CONTROL, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

function printable(text: string): string {
  const visible = withoutControls(text);
  return visible.endsWith("\n") ? visible : `${visible}\n`;
}

export function printResult(text: string): void {
  if (text !== "") writeOut(Buffer.from(printable(text)));
}

// Setting up `process.stdout` takes a tenth of a whole search, so it is used only where a plain write will not do.
function writeOut(bytes: Buffer): void {
  let written = 0;
  try {
    while (written < bytes.length && process.platform !== "win32") written += writeSync(1, bytes, written);
  } catch (error) {
    // A reader such as `head` may close the pipe early.
    if (systemCode(error) === "EPIPE") return;
    if (systemCode(error) !== "EAGAIN")
      throw explainSystemError(Object.assign(error as Error, { path: "standard output" }));
  }
  if (written < bytes.length) process.stdout.on("error", () => undefined).write(bytes.subarray(written));
}

/** One line on a terminal, which each call overwrites. */
export function printProgress(message: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\u001b[K${withoutControls(message)}`);
}

export function printNotice(text: string): void {
  // When standard error is closed or full, there is nowhere left to say so.
  if (process.stderr.listenerCount("error") === 0) process.stderr.on("error", () => undefined);
  process.stderr.write(printable(text));
}

export function printError({ code, message }: MemrepoError, asJson: boolean): void {
  const printAsText = (): void => printNotice(`memrepo: ${message}`);
  try {
    if (asJson) printJson({ error: { code, message } });
    else printAsText();
  } catch {
    // Standard output itself is at fault.
    printAsText();
  }
}

export function printJson(value: object): void {
  printResult(JSON.stringify(value, undefined, 2));
}
