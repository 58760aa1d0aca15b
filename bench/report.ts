// Times `report` and `stats` at 3,000 memories. Usage: npm run bench:report
import { statSync } from "node:fs";
import { join } from "node:path";
import { markdownTable } from "../src/text/markdown/write.js";
import { inProject } from "./support/project.js";
import { CLI, compareProcesses } from "./support/timing.js";

await inProject(3000, (cwd) => {
  const { ratios } = compareProcesses(
    { report: [CLI, "report", "--out", "page.html"], stats: [CLI, "stats"] },
    { cwd },
    5,
  );
  const megabytes = statSync(join(cwd, "page.html")).size / 1e6;
  if (!(ratios.report <= 100 && megabytes <= 5)) process.exitCode = 1;
  const rows = [
    ["report", `${ratios.report.toFixed(0)}x`, "100x"],
    ["its page", `${megabytes.toFixed(1)} MB`, "5 MB"],
    ["stats", `${ratios.stats.toFixed(0)}x`, ""],
  ];
  console.log(markdownTable(["", "measured", "target"], rows));
});
