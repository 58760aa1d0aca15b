// Compiles each `<name>.schema.json` of schemas/ and src/ to the module `#shapes/<name>`, so that no command loads ajv for it.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { Ajv } from "ajv";
import standaloneCode from "ajv/dist/standalone/index.js";

const OUT = ".shapes";
const SUFFIX = ".schema.json";
const TYPES = `import type { ErrorObject } from "ajv";
declare const validate: { <Shape>(data: unknown): data is Shape; errors?: ErrorObject[] | null };
export default validate;
`;

function compile(name, schema) {
  const isMemory = name === "memory";
  if (isMemory) {
    // A root's policy says which fields are required, and which values these three take.
    delete schema.required;
    for (const field of ["layer", "scope", "status"]) delete schema.properties[field];
  }
  const ajv = new Ajv({
    allErrors: true,
    verbose: true,
    strict: false,
    logger: false,
    // Headers and YAML lists are read as text, so their numbers are coerced. A candidate may give one path without a list.
    coerceTypes: name === "candidate" ? "array" : isMemory,
    // Lengths count UTF-16 units, which needs no helper from ajv at run time.
    unicode: false,
    code: { source: true, esm: true },
  });
  const code = standaloneCode(ajv, ajv.compile(schema));
  if (code.includes('require("ajv')) throw new Error(`${name}${SUFFIX} compares objects, which needs ajv at run time.`);
  return code;
}

mkdirSync(OUT, { recursive: true });
for (const folder of ["schemas", "src"]) {
  for (const file of readdirSync(folder, { recursive: true }).filter((path) => path.endsWith(SUFFIX))) {
    const name = basename(file, SUFFIX);
    writeFileSync(join(OUT, `${name}.js`), compile(name, JSON.parse(readFileSync(join(folder, file), "utf8"))));
    writeFileSync(join(OUT, `${name}.d.ts`), TYPES);
  }
}
