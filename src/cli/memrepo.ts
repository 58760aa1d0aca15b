#!/usr/bin/env node
// Runs the bundled command line with V8's code cache, which spares each start the parsing and compiling of our code.
// Node 22 has `module.enableCompileCache` for this; Node 20 has not.
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { Script } from "node:vm";

type Chunk = (module: { exports: object }, exports: object, load: (name: string) => object, file: string) => void;

// A cache holds only the functions that have run, so each command has its own.
const command = /^[a-z]+$/.exec(process.argv[2] ?? "")?.[0] ?? "other";
// Beside the code, so that it is no easier to tamper with, and goes when the code is replaced.
const cacheDir = `${__dirname}/.cache/${process.versions.v8}-${process.arch}`;
const loaded = new Map<string, { exports: object }>();
const uncached = new Map<string, Script>();

function load(name: string): object {
  if (!name.startsWith("./")) return require(name);
  const known = loaded.get(name);
  if (known) return known.exports;

  const filename = __dirname + name.slice(1);
  const cacheFile = `${cacheDir}/${command}-${name.slice(2)}.bin`;
  const cachedData = ifPossible(() => readFileSync(cacheFile));
  const source = `(function(module,exports,require,__filename){${readFileSync(filename, "utf8")}\n})`;
  const script = new Script(source, { filename, cachedData });
  if (cachedData === undefined || script.cachedDataRejected) uncached.set(cacheFile, script);

  const chunk = { exports: {} };
  loaded.set(name, chunk);
  (script.runInThisContext() as Chunk)(chunk, chunk.exports, load, filename);
  return chunk.exports;
}

function saveCaches(): void {
  mkdirSync(cacheDir, { recursive: true });
  for (const [file, script] of uncached) {
    writeFileSync(`${file}.${process.pid}`, script.createCachedData());
    renameSync(`${file}.${process.pid}`, file);
  }
}

/** Without the cache, as in a read-only install, everything works and starts a little later. */
function ifPossible<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

process.on("exit", (code) => code === 0 && uncached.size > 0 && ifPossible(saveCaches));
load("./main.cjs");
