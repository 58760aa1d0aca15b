import { derive } from "../../../src/learn/consolidate/digests.js";
import { consolidatePersonal } from "../../../src/learn/personal/track.js";
import { deliver } from "../../../src/review/inbox/deliver.js";
import { readRoot } from "../../../src/store/root.js";
import { folder, PRIVATE, project } from "../../support/project.js";

/** A project in which `say` captures a session of the human's turns, dated noon of a day. */
export async function talkingProject(memories = {}) {
  const base = await project(memories);
  const transcripts = folder();
  const talk = {
    ...base,
    say(session, day, texts, options = {}) {
      const timestamp = new Date(`${day}T12:00:00`).toISOString();
      const turns = [texts].flat().map((content) => ({ role: "user", content, timestamp }));
      transcripts.write({ "chat.json": JSON.stringify(turns) });
      return base.memory.capture(`${transcripts.dir}/chat.json`, { session, ...options });
    },
    /** Says a thing, and files it as a distiller would. */
    async confide(session, day, summary, key = undefined, type = "preference") {
      await talk.say(session, day, summary);
      const proposal = derive(
        { title: summary, summary, type, key, layer: "personal", source: [`session ${session}`] },
        "Said so",
      );
      await deliver(await readRoot(base.root), [{ ...proposal, sightings: [{ session, turn: "1" }] }], {});
    },
    consolidate: async (options = {}) => consolidatePersonal(await readRoot(base.root), options),
    page: (path) => base.read(`${PRIVATE}/personal_memory/${path}.md`),
    writePage: (path, text) => base.write({ [`${PRIVATE}/personal_memory/${path}.md`]: text }),
    values: async () =>
      Object.fromEntries((await base.memory.persona("list")).entries.map(({ key, value }) => [key, value])),
  };
  return talk;
}
