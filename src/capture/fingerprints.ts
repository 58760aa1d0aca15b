const MAX_LOAD = 0.8;

/** A 53-bit hash, never 0. It tells texts apart; it is not meant to resist forgery. */
export function fingerprint(text: string): number {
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

/** Maps texts to texts' fingerprints at 12 bytes a slot. A Map of three million ids would take hundreds of megabytes. */
export class FingerprintMap {
  #keys = new Float64Array(16);
  #values = new Uint32Array(16);
  #size = 0;

  has(key: string): boolean {
    return this.#keys[this.#findSlot(fingerprint(key))] !== 0;
  }

  holds(key: string, value: string): boolean {
    const slot = this.#findSlot(fingerprint(key));
    return this.#keys[slot] !== 0 && this.#values[slot] === fingerprint(value) >>> 0;
  }

  set(key: string, value: string): void {
    if (this.#size >= this.#keys.length * MAX_LOAD) this.#grow();
    this.#put(fingerprint(key), fingerprint(value));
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
