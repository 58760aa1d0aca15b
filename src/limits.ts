/** Every limit on input, each set well above what people really bring. */
export const LIMITS = {
  /** One memory, config or policy file. */
  fileBytes: 1024 * 1024,
  /** The characters of one header. The YAML parser takes more than linear time. */
  headerLength: 20_000,
  /** Folders below a layer, and lists or maps within a header. */
  nesting: 32,
  /** Characters of a query or task. */
  queryLength: 4000,
  /** The characters of one transcript record. */
  recordLength: 8_000_000,
  /** A string in a record is cut here, so that a pasted image or log does not cost the words beside it. */
  recordStringLength: 1_000_000,
  /** The characters of a stored turn. */
  turnLength: 100_000,
  /** The characters of a note on a tool call or failure. */
  noteLength: 300,
  /** How much of a tool's text is redacted to make its note: enough that the note ends far from this cut. */
  noteSourceLength: 8000,
  /** The characters of a transcript's latest turns that wait in case it undoes them. At least half always do. */
  heldLength: 4_000_000,
  /** Tool calls that await their result. */
  openCalls: 1000,
} as const;
