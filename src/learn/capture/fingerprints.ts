const MAX_LOAD = 0.8;
const COUNTING_NUMBER = /^[1-9]\d{0,8}$/;
const PAGE_SIZE = 256;

/** A 53-bit hash, never 0. It tells texts apart; it is not meant to resist forgery. */
function fingerprint(text: string): number {
  let low = 0x811c9dc5;
  let high = text.length;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    low = Math.imul(low ^ code, 0x9e3779b1);
    low ^= low >>> 15;
    high = Math.imul(high ^ code, 0x85ebca6b) + low;
    high ^= high >>> 13;
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0) || 1;
}

/** Remembers the text under each id. A Map of three million ids would take hundreds of megabytes. */
export class FingerprintMap {
  /** Ids that count up take four bytes each. The shortest records, and so the most, have such ids. */
  #pages: Uint32Array[] = [];
  #others = new FingerprintTable();

  has(id: string): boolean {
    return this.#get(id) !== 0;
  }

  holds(id: string, text: string): boolean {
    return this.#get(id) === shortFingerprint(text);
  }

  set(id: string, text: string): void {
    if (pageOf(id) === this.#pages.length) this.#pages.push(new Uint32Array(PAGE_SIZE));
    const page = this.#pages[pageOf(id) ?? this.#pages.length];
    if (page) page[Number(id) % PAGE_SIZE] = shortFingerprint(text);
    else this.#others.set(fingerprint(id), shortFingerprint(text));
  }

  #get(id: string): number {
    return this.#pages[pageOf(id) ?? this.#pages.length]?.[Number(id) % PAGE_SIZE] || this.#others.get(fingerprint(id));
  }
}

function pageOf(id: string): number | undefined {
  return COUNTING_NUMBER.test(id) ? Math.floor(Number(id) / PAGE_SIZE) : undefined;
}

function shortFingerprint(text: string): number {
  return fingerprint(text) >>> 0 || 1;
}

/** A hash table of 12 bytes a slot, where 0 means absent. */
class FingerprintTable {
  #keys = new Float64Array(16);
  #values = new Uint32Array(16);
  #size = 0;

  get(key: number): number {
    return this.#values[this.#findSlot(key)] ?? 0;
  }

  set(key: number, value: number): void {
    if (this.#size >= this.#keys.length * MAX_LOAD) this.#grow();
    this.#put(key, value);
  }

  #put(key: number, value: number): void {
    const slot = this.#findSlot(key);
    if (this.#keys[slot] === 0) this.#size++;
    this.#keys[slot] = key;
    this.#values[slot] = value;
  }

  #findSlot(key: number): number {
    const mask = this.#keys.length - 1;
    let slot = key & mask;
    while (this.#keys[slot] !== 0 && this.#keys[slot] !== key) slot = (slot + 1) & mask;
    return slot;
  }

  #grow(): void {
    const [keys, values] = [this.#keys, this.#values];
    this.#keys = new Float64Array(keys.length * 2);
    this.#values = new Uint32Array(keys.length * 2);
    this.#size = 0;
    keys.forEach((key, slot) => {
      if (key !== 0) this.#put(key, values[slot] ?? 0);
    });
  }
}
