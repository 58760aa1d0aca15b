import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";

/** The folders of src/, from the top down. Each may import only from the rows below its own. */
const ROWS = [
  "cli",
  "mcp",
  "index",
  "memory",
  "status import consolidate diff scaffold add lookup prune recall",
  "session connect promote personal handoff upkeep",
  "distill settings hosts",
  "capture",
  "inbox",
  "gates",
  "validate",
  "graph load",
  "search cite",
  "model statements",
  "store",
  "git",
  "safety",
  "text",
  "paths",
  "errors limits package-files",
].map((row) => row.split(" "));

const folderOf = (path) => path.split("/")[0].replace(/\.[jt]s$/, "");
const rowOf = (folder) => ROWS.findIndex((row) => row.includes(folder));

/** What a file loads when it runs. Types are left out, since they load nothing. */
function importsOf(file) {
  const source = readFileSync(`src/${file}`, "utf8").replace(/^(?:import|export) type [^;]*;/gm, "");
  return [...source.matchAll(/(?:from |import\()"(\.[^"]*\.js)"/g)]
    .map(([, target]) => posix.join(posix.dirname(file), target))
    .filter((target) => !target.startsWith("../"));
}

const files = readdirSync("src", { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".ts"))
  .map((file) => file.replaceAll("\\", "/"));

test("every folder has its row", () => {
  expect([...new Set(files.map(folderOf))].sort()).toEqual(ROWS.flat().sort());
});

test("imports point one way", () => {
  const upwards = files.flatMap((file) =>
    importsOf(file)
      .filter((target) => folderOf(target) !== folderOf(file) && rowOf(folderOf(target)) <= rowOf(folderOf(file)))
      .map((target) => `${file} → ${target}`),
  );
  expect(upwards).toEqual([]);
});
