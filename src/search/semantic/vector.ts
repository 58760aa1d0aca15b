/** A byte for each dimension. Only its direction counts, so each vector is scaled to use the whole range. */
export type Vector = Int8Array;

/** Undefined unless `values` is a list of finite numbers that points somewhere. */
export function toVector(values: unknown): Vector | undefined {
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
