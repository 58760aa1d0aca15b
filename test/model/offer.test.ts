import { expect, test } from "vitest";
import { project } from "../support/project.js";

test("connect and status offer a model until the user sets one, which a repository cannot do", async () => {
  const team = await project();
  const offers = () =>
    [["connect", "codex"], ["status"]].map((args) => team.run(args).stdout.match(/memrepo config set model.*/g));
  const config = ".agent-memory/config.yaml";
  team.write({ [config]: `${team.read(config)}\nmodel:\n  command: auto\n` });
  const offer = "memrepo config set model.command auto";
  expect(offers()).toEqual([[offer], [offer]]);
  team.run(offer.split(" ").slice(1));
  expect(offers()).toEqual([null, null]);
});
