interface Node<Value> {
  next: Map<string, Node<Value>>;
  values: Value[];
}

const WORD_CHARACTER = /[\w-]/;

/** Finds any of many names in a text, in one pass. A name counts only whole: `s1` is not in `s12`. */
export class Mentions<Value> {
  readonly #start: Node<Value> = { next: new Map(), values: [] };

  add(name: string, value: Value): void {
    let node = this.#start;
    for (const unit of name.split("")) {
      const next = node.next.get(unit) ?? { next: new Map(), values: [] };
      node.next.set(unit, next);
      node = next;
    }
    node.values.push(value);
  }

  *findIn(text: string): Generator<Value> {
    const isMidWord = (at: number): boolean =>
      WORD_CHARACTER.test(text.charAt(at - 1)) && WORD_CHARACTER.test(text.charAt(at));
    for (let start = 0; start < text.length; start++) {
      let node = this.#start.next.get(text.charAt(start));
      if (node === undefined || isMidWord(start)) continue;
      for (let end = start + 1; node; node = node.next.get(text.charAt(end++))) {
        if (node.values.length > 0 && !isMidWord(end)) yield* node.values;
      }
    }
  }
}
