/** A founding moment or decision. Only a person makes one, and it neither decays nor falls due for review. */
export const ANCHOR = "anchor";

export function isAnchor(type: string | undefined): boolean {
  return type?.trim().toLowerCase() === ANCHOR;
}
