import { note, project } from "../support/project.js";

/** A project whose learnings are given as `id: body`, or as `id: fields` with the body among them. */
export function projectWith(notes) {
  const files = Object.entries<object | string>(notes).map(([id, value]) => {
    const { body, ...fields } = {
      body: "",
      layer: "learnings",
      ...(typeof value === "string" ? { body: value } : value),
    };
    return [`${fields.layer}/${id}.md`, note({ id, ...fields }, body)];
  });
  return project(Object.fromEntries(files));
}

export async function hitIds(memory, query, options = {}) {
  return (await memory.search(query, options)).hits.map(({ id }) => id);
}
