const MIB = 1024 * 1024;

/** Every limit on input, each set well above what people really bring. docs/safety.md lists them in this order. */
export const LIMITS = {
  /** One memory, policy, hand-off note or candidate list. */
  fileBytes: MIB,
  /** A file to import. Claude Code loads no larger one either. */
  importBytes: 4 * MIB,
  /** A cited file, and any other that is read whole. Far above any source file, and below what a string can hold. */
  anyFileBytes: 64 * MIB,
  /** The characters of one header. The YAML parser takes more than linear time. */
  headerLength: 20_000,
  /** The characters of config.yaml or recall-checks.yaml, for the same reason. */
  yamlLength: 100_000,
  /** Folders below a layer, and lists or maps within YAML. */
  nesting: 32,
  /** Arrays or objects within a policy or a host's settings. */
  jsonNesting: 200,
  /** How often the aliases of one YAML text may be expanded. */
  aliases: 50,
  /** The links of one file. Each costs a look at the disk. */
  links: 5000,
  /** Each costs a load. */
  recallChecks: 500,
  /** The milliseconds that a policy's patterns or schema may take for one file. */
  policyMs: 1000,
  /** Characters of a query or task. */
  queryLength: 4000,
  /** The characters of a path or glob given to a command. */
  pathLength: 4096,
  personaKeyLength: 100,
  personaValueLength: 2000,
  /** The items of one candidate list. */
  listedCandidates: 200,
  /** The items of one call of the MCP tool `propose`. */
  proposedCandidates: 20,
  /** One reply of a model or an embeddings server. */
  replyBytes: 4 * MIB,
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
  /** A line of stored evidence. Far above any turn that capture writes. */
  evidenceLineBytes: 16 * MIB,
} as const;

/** Such as `4 MiB`. */
export function inMib(bytes: number): string {
  return `${bytes / MIB} MiB`;
}

const STRING_COMMENT_OR_BRACKET = /"(?:[^"\\\n]+|\\.)*"?|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|[[\]{}]/g;

export const TOO_DEEP = `nests more than ${LIMITS.jsonNesting} levels deep`;

/** Whether JSON, comments allowed, could overflow the stack of code that walks it. */
export function nestsTooDeeply(json: string): boolean {
  let depth = 0;
  for (const [token] of json.matchAll(STRING_COMMENT_OR_BRACKET)) {
    if (token === "[" || token === "{") depth += 1;
    else if (token === "]" || token === "}") depth = Math.max(0, depth - 1);
    if (depth > LIMITS.jsonNesting) return true;
  }
  return false;
}
