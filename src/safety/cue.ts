/** Where a cue's words start in a text, in order. ASCII letters match in either case. */
export type Cue = (text: string) => readonly number[];

interface Word {
  text: string;
  cue: Cue;
}

/** An Aho-Corasick automaton. Moves are worked out on first use, so that a short text pays for few. */
interface Automaton {
  /** By UTF-16 code unit; 0 for one that is in no word. */
  symbols: Uint16Array;
  width: number;
  /** A state is a start of some word. State 0 stands for a move that is not known yet. */
  starts: string[];
  states: Map<string, number>;
  /** At `state * width + symbol`: the next state, negated when a word ends there. */
  moves: Int16Array;
  endings: Array<Word[] | undefined>;
}

interface Search {
  text: string;
  offsets: Map<Cue, number[]>;
}

const NOWHERE: readonly number[] = [];
const FIRST_STATE = 1;
const words: Word[] = [];
let automaton: Automaton | undefined;
// Two, because a file's text and its decoded header are asked about in turn.
let latest: Search | undefined;
let previous: Search | undefined;

/**
 * Words, separated by commas, of which a slow pattern needs one. A regular expression for each set of words would read
 * every text dozens of times; all cues share one pass, as long as they are asked about one text after the other.
 */
export function defineCue(list: string): Cue {
  const cue: Cue = (text) => {
    if (latest?.text !== text)
      [latest, previous] = [previous?.text === text ? previous : { text, offsets: findWords(text) }, latest];
    return latest.offsets.get(cue) ?? NOWHERE;
  };
  for (const text of list.toLowerCase().split(/,\s+/)) words.push({ text, cue });
  automaton = latest = previous = undefined;
  return cue;
}

export function hasCue(cue: Cue, text: string): boolean {
  return cue(text).length > 0;
}

function findWords(text: string): Map<Cue, number[]> {
  automaton ??= buildAutomaton();
  const { symbols, width, moves, endings } = automaton;
  const offsets = new Map<Cue, number[]>();
  let state = FIRST_STATE;
  for (let at = 0; at < text.length; at++) {
    const move = state * width + (symbols[text.charCodeAt(at)] as number);
    state = moves[move] || learnMove(automaton, move, text.charAt(at));
    if (state > 0) continue;
    state = -state;
    for (const word of endings[state] as Word[]) addOffset(offsets, word.cue, at + 1 - word.text.length);
  }
  return offsets;
}

function addOffset(offsets: Map<Cue, number[]>, cue: Cue, offset: number): void {
  const known = offsets.get(cue);
  if (known === undefined) offsets.set(cue, [offset]);
  // A word that holds another ends later, but starts sooner.
  else if (offset < (known.at(-1) as number))
    known.splice(known.findLastIndex((start) => start <= offset) + 1, 0, offset);
  else known.push(offset);
}

function buildAutomaton(): Automaton {
  const symbols = new Uint16Array(0x10000);
  const states = new Map([["", FIRST_STATE]]);
  let width = 1;
  for (const { text } of words) {
    for (let at = 0; at < text.length; at++) {
      const [code, start] = [text.charCodeAt(at), text.slice(0, at + 1)];
      if (symbols[code] === 0) symbols[code] = symbols[text.toUpperCase().charCodeAt(at)] = width++;
      if (!states.has(start)) states.set(start, states.size + 1);
    }
  }
  const starts = ["", ...states.keys()];
  const moves = new Int16Array(starts.length * width);
  return { symbols, width, starts, states, moves, endings: starts.map(() => undefined) };
}

function learnMove({ width, starts, states, moves, endings }: Automaton, move: number, character: string): number {
  let read = move % width === 0 ? "" : starts[Math.floor(move / width)] + character.toLowerCase();
  while (!states.has(read)) read = read.slice(1);
  const next = states.get(read) as number;
  endings[next] ??= words.filter(({ text }) => read.endsWith(text));
  moves[move] = endings[next].length > 0 ? -next : next;
  return moves[move];
}
