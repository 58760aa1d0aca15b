import { Command } from "commander";
import fc from "fast-check";
import { expect, test } from "vitest";
import { COMMAND_GROUPS } from "../../src/cli/commands/index.js";
import { readPlainCall } from "../../src/cli/plain-call.js";
import { runs } from "../support/property.js";

test("whatever is read without Commander, Commander reads the same", async () => {
  const loaded = await Promise.all(
    Object.values(COMMAND_GROUPS).flatMap((group) => Object.values(group).map((load) => load())),
  );
  const quick = loaded.map(({ command }) => command).filter(({ isOnEveryPrompt }) => isOnEveryPrompt);
  const word = fc.constantFrom(
    "--json",
    "--root",
    "--layer",
    "--task",
    "--path",
    "--max-bytes",
    "--explain",
    "--",
    "-h",
    "7",
    "7",
    "7",
  );
  let compared = 0;
  fc.assert(
    fc.property(fc.constantFrom(...quick), fc.array(word, { maxLength: 4 }), (spec, typed) => {
      const attempt = (read) => {
        try {
          return read();
        } catch {
          return "refused";
        }
      };
      const call = attempt(() => readPlainCall(spec, typed));
      if (call === undefined) return;
      const command = new Command().exitOverride().option("--json").option("--root <folder>");
      spec.declare?.(command);
      expect(call).toEqual(
        attempt(() => ({ options: command.parse(typed, { from: "user" }).opts(), args: command.args })),
      );
      compared += 1;
    }),
    runs(600),
  );
  expect(compared).toBeGreaterThan(100);
});
