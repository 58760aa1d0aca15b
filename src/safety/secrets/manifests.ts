import { defineCue, hasCue } from "../cue.js";
import { matchEach, type Suspect } from "./span.js";
import { isExample, isPlaceholder, looksLikeCredential, readValue, toValue, type Value } from "./values.js";

const CUE = defineCue("kind");
const DOCUMENT_START = /^(?=[+ -]?(?:---|```))/m;
const IS_SECRET = /\bkind\\?["']?: ?\\?["']?Secret\b/;
// The indent takes in the sign of a diff.
const LINE = /^([+-]?[ \t]*)(\S.*)/gm;
const DATA = /^(?:data|stringData):\s*(?:#.*)?$/;
const BRACED_DATA = /\b(?:data|stringData)\\?["']?: ?\{([^{}]*)/g;
const KEY = /^["']?[\w.-]+["']?:(?:[ \t]+|$)(?:[|>][+-]?\s*$)?/;
const BRACED_ENTRY = /:\s*\\?["']?([^\s"'\\,][^\n"'\\,]*)/g;

/** Every value of a Kubernetes Secret, whatever its name. `kubectl` prints the data ahead of the kind. */
export function* findManifestSecrets(text: string): Generator<Suspect> {
  if (!hasCue(CUE, text) || !IS_SECRET.test(text)) return;
  let offset = 0;
  // A manifest inside a JSON string has its line ends escaped. The space keeps every offset.
  for (const document of text.replaceAll("\\n", " \n").split(DOCUMENT_START)) {
    const values = IS_SECRET.test(document) ? [...readIndentedData(document), ...readBracedData(document)] : [];
    for (const { text: value, start, end } of values) {
      if (isPlaceholder(value)) continue;
      const certain = looksLikeCredential(value, 6) || (/^[\w+/]{6,}=*$/.test(value) && /.[A-Z]/.test(value));
      yield { kind: "secret", start: offset + start, end: offset + end, certain: certain && !isExample(value) };
    }
    offset += document.length;
  }
}

function* readIndentedData(document: string): Generator<Value> {
  let dataIndent = Infinity;
  let keyIndent = Infinity;
  for (const { 1: indent = "", 2: line = "", index } of matchEach(LINE, document)) {
    if (line.startsWith("#") || /^[+-]\s*$/.test(line)) continue;
    if (indent.length <= dataIndent) {
      dataIndent = DATA.test(line) ? indent.length : Infinity;
      keyIndent = Infinity;
      continue;
    }
    keyIndent = Math.min(keyIndent, indent.length);
    // A line further in than the keys is part of a value.
    const key = indent.length === keyIndent ? (KEY.exec(line)?.[0] ?? line) : "";
    const rest = line.slice(key.length);
    const start = index + indent.length + key.length;
    const isQuoted = key !== "" && /^["']/.test(rest);
    yield isQuoted ? readValue(document, start) : toValue(rest.replace(/ #.*/, "").trimEnd(), start, false);
  }
}

function* readBracedData(document: string): Generator<Value> {
  for (const { 0: whole, 1: entries = "", index } of matchEach(BRACED_DATA, document)) {
    for (const { 0: entry, 1: value = "", index: at } of matchEach(BRACED_ENTRY, entries)) {
      const end = index + whole.length - entries.length + at + entry.length;
      yield toValue(value.trimEnd(), end - value.length, true);
    }
  }
}
