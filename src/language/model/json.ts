/** The value of a JSON text; undefined when it is not one. */
export function parseJson<Value>(text: string): Value | undefined {
  try {
    return JSON.parse(text) ?? undefined;
  } catch {
    return undefined;
  }
}
