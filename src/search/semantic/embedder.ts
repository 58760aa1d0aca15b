import {
  explainRefusal,
  type HttpReply,
  isWrongAddress,
  listAddresses,
  ModelError,
  ModelTimeout,
  parseJson,
  post,
  redactForModel,
  timedOut,
} from "../../model/request.js";
import type { Settings } from "../../store/settings/definitions.js";
import { count, shorten } from "../../text/lines.js";

/** In characters: about the 512 tokens that small models read. */
const LONGEST_INPUT = 2000;
const SHORTEST_CUT = 250;

interface Reply {
  data?: Array<{ index?: number; embedding?: unknown } | null>;
}

/** The user's embeddings endpoint. Its calls share one allowance of time, until that is renewed. */
export class Embedder {
  readonly #settings: Settings;
  readonly #timeoutMs: number;
  #spentMs = 0;
  #deadline = 0;
  #addresses: URL[] | undefined;
  #dimensions: number | undefined;

  constructor(settings: Settings, timeoutMs: number) {
    this.#settings = settings;
    this.#timeoutMs = timeoutMs;
  }

  /** A vector for each text, or a `ModelError`. */
  async embed(texts: readonly string[]): Promise<Vector[]> {
    const start = Date.now();
    this.#deadline = start + this.#timeoutMs - this.#spentMs;
    try {
      return await this.#request(texts.map((text) => shorten(redactForModel(this.#settings, text), LONGEST_INPUT)));
    } finally {
      this.#spentMs += Date.now() - start;
    }
  }

  renew(): this {
    this.#spentMs = 0;
    return this;
  }

  async #request(input: readonly string[]): Promise<Vector[]> {
    this.#addresses ??= listAddresses(this.#settings, "embeddings");
    const url = this.#addresses[0] as URL;
    const answer = await this.#post(url, input);
    if (answer.status < 300) return this.#read(answer, input.length);
    if (isWrongAddress(answer) && this.#addresses.length > 1) {
      this.#addresses.shift();
      return this.#request(input);
    }
    // Servers differ in how many texts and tokens they take, and one long text must not block all the others for good.
    if (isTooMuch(answer)) {
      const [first = ""] = input;
      const half = input.length >> 1;
      if (half > 0)
        return [...(await this.#request(input.slice(0, half))), ...(await this.#request(input.slice(half)))];
      if (first.length > SHORTEST_CUT) return this.#request([shorten(first, first.length >> 1)]);
    }
    throw explainRefusal("embeddings", url, answer);
  }

  async #post(url: URL, input: readonly string[]): Promise<HttpReply> {
    const model = this.#settings["embeddings.model"];
    const leftMs = this.#deadline - Date.now();
    const tooLate = timedOut(url.origin, this.#timeoutMs, "embeddings");
    if (leftMs <= 0) throw tooLate;
    try {
      return await post(this.#settings, "embeddings", url, { ...(model && { model }), input }, leftMs);
    } catch (error) {
      throw error instanceof ModelTimeout ? tooLate : error;
    }
  }

  #read({ text }: HttpReply, expected: number): Vector[] {
    const data = parseJson<Reply>(text)?.data;
    if (!Array.isArray(data)) throw new ModelError("its reply holds no embeddings; check embeddings.endpoint");
    if (data.length !== expected)
      throw new ModelError(`its reply has ${count(data.length, "vector")} for ${count(expected, "text")}`);
    const byPlace = new Map(data.map((item, at) => [item?.index ?? at, item?.embedding]));
    return data.map((_, at) => {
      const vector = toVector(byPlace.get(at));
      if (vector === undefined) throw new ModelError("a vector in its reply is missing, all zeros or not all numbers");
      this.#dimensions ??= vector.length;
      if (vector.length === this.#dimensions) return vector;
      throw new ModelError(`it gave vectors of both ${this.#dimensions} and ${vector.length} dimensions`);
    });
  }
}

function isTooMuch({ status, text }: HttpReply): boolean {
  return (
    status === 413 || ([400, 422, 500].includes(status) && /too (?:large|long|many)|length|tokens|batch/i.test(text))
  );
}

/** A byte for each dimension. Only its direction counts, so each vector is scaled to use the whole range. */
export type Vector = Int8Array;

/** Undefined unless `values` is a list of finite numbers that points somewhere. */
function toVector(values: unknown): Vector | undefined {
  if (!Array.isArray(values) || !values.every(Number.isFinite)) return undefined;
  const largest = values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  return largest > 0 ? Int8Array.from(values, (value) => Math.round((value / largest) * 127)) : undefined;
}

export function cosine(first: Vector, second: Vector): number {
  let product = 0;
  let firstSquares = 0;
  let secondSquares = 0;
  for (let at = 0; at < first.length; at++) {
    const a = first[at] as number;
    const b = second[at] as number;
    product += a * b;
    firstSquares += a * a;
    secondSquares += b * b;
  }
  return product / Math.sqrt(firstSquares * secondSquares);
}
