// MiniSearch as its manual uses it, for comparison. Plain JavaScript, so that no loader adds to its time.
const { readdirSync, readFileSync, writeFileSync } = require("node:fs");
const { join } = require("node:path");
const MiniSearch = require("minisearch");

const [action, indexFile, argument] = process.argv.slice(2);
const options = { fields: ["text"] };

if (action === "build") {
  const engine = new MiniSearch(options);
  for (const id of readdirSync(argument)) engine.add({ id, text: readFileSync(join(argument, id), "utf8") });
  writeFileSync(indexFile, JSON.stringify(engine));
} else {
  console.log(MiniSearch.loadJSON(readFileSync(indexFile, "utf8"), options).search(argument).slice(0, 10));
}
