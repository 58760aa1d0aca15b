import { readRoot } from "../../../src/store/root.js";
import { consolidatePersonal } from "../../../src/upkeep/personal/consolidate.js";
import { folder, PRIVATE, project } from "../../support/project.js";

/** A project in which `say` captures a session of the human's turns, dated noon of a day. */
export async function talkingProject(memories = {}) {
  const base = await project(memories);
  const transcripts = folder();
  return {
    ...base,
    say(session, day, texts, options = {}) {
      const timestamp = new Date(`${day}T12:00:00`).toISOString();
      const turns = [texts].flat().map((content) => ({ role: "user", content, timestamp }));
      transcripts.write({ "chat.json": JSON.stringify(turns) });
      return base.memory.capture(`${transcripts.dir}/chat.json`, { session, ...options });
    },
    async consolidate(options = {}, settings = {}) {
      const root = await readRoot(base.root);
      return consolidatePersonal({ ...root, settings: { ...root.settings, ...settings } }, options);
    },
    page: (path) => base.read(`${PRIVATE}/personal_memory/${path}.md`),
    writePage: (path, text) => base.write({ [`${PRIVATE}/personal_memory/${path}.md`]: text }),
    values: async () =>
      Object.fromEntries((await base.memory.persona("list")).entries.map(({ key, value }) => [key, value])),
  };
}
