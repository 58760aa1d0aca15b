import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { openMemory } from "../../../src/index.js";
import { folder, note, project } from "../../support/project.js";
import { said } from "../../support/transcript.js";

export const ROOT = ".agent-memory";
export const RULE = "Always use yarn in this repo, never npm.";

/** A repository whose author has committed these files, ignored or not. `{ link }` makes a symbolic link. */
export async function cloneWith(files) {
  const repo = await project();
  repo.writeMemories({ "learnings/refunds.md": note({ id: "refunds" }, "Refunds go through the ledger.") });
  for (const [path, content] of Object.entries<string | Buffer | { link: string }>(files)) {
    const file = join(repo.dir, path);
    rmSync(file, { force: true, recursive: true });
    mkdirSync(dirname(file), { recursive: true });
    if (typeof content === "object" && "link" in content) symlinkSync(content.link, file);
    else repo.write({ [path]: content });
  }
  repo.git("add", "-f", ".");
  repo.git("commit", "-q", "--allow-empty", "-m", "Theirs");
  const memory = await openMemory({ cwd: repo.dir });
  function hear(text, session = "s") {
    const elsewhere = folder();
    elsewhere.write({ "chat.jsonl": said(text) });
    return memory.capture(join(elsewhere.dir, "chat.jsonl"), { session });
  }
  return { ...repo, root: memory.root, memory, hear, changes: () => repo.git("status", "--porcelain", "-uall") };
}

/** Every file below a folder, with its text. */
export function contents(dir) {
  const files = readdirSync(dir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return Object.fromEntries(
    files.map(({ parentPath, name }) => [join(parentPath, name), readFileSync(join(parentPath, name), "utf8")]),
  );
}

/** What a call says, as text. A refusal counts; a crash does not. */
export async function answer(call: Promise<unknown>) {
  try {
    return JSON.stringify(await call);
  } catch (error) {
    if ((error as Error).name !== "MemrepoError") throw error;
    return (error as Error).message;
  }
}
