import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";

/** What is in src/, from the top down. Each may import, types too, only from what comes after it. */
const ORDER =
  "cli mcp index memory types health setup import session learn hosts brief review check read language search model store safety text".split(
    " ",
  );

const folderOf = (path) => path.split("/")[0].replace(/\.[jt]s$/, "");

function importsOf(file) {
  return [...readFileSync(`src/${file}`, "utf8").matchAll(/(?:from |import\()"(\.[^"]*\.js)"/g)]
    .map(([, target]) => posix.join(posix.dirname(file), target))
    .filter((target) => !target.startsWith("../"));
}

const files = readdirSync("src", { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".ts"))
  .map((file) => file.replaceAll("\\", "/"));

test("every folder has its place", () => {
  expect([...new Set(files.map(folderOf))].sort()).toEqual(ORDER.toSorted());
});

test("imports point one way", () => {
  const upwards = files.flatMap((file) =>
    importsOf(file)
      .filter((target) => ORDER.indexOf(folderOf(target)) < ORDER.indexOf(folderOf(file)))
      .map((target) => `${file} → ${target}`),
  );
  expect(upwards).toEqual([]);
});

test("no code changes the current folder or reaches into Node", () => {
  expect(files.filter((file) => /process\.chdir|\.binding\(/.test(readFileSync(`src/${file}`, "utf8")))).toEqual([]);
});

test("a hook loads nothing but the start until it has something to say", () => {
  const eager = readFileSync("dist/cli/hook.cjs", "utf8").matchAll(/(?<!=>)require\("\.\/([\w-]+)\.cjs"\)/g);
  expect([...eager].map(([, name]) => name)).toEqual(["rolldown-runtime", "start"]);
});
