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
} as const;
