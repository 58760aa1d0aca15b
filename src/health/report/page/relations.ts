import { groupBy } from "../../../text/list.js";
import { byId, type Child, data, element, linkTo } from "./elements.js";

const ROW = 48;
const WIDTH = 56;
const MOST_DRAWN = 300;

interface Edge {
  from: string;
  type: string;
  to: string;
}

export const edges: Edge[] = data.memories.flatMap(({ id, links = [] }) =>
  links.flatMap(([type, to]) => (byId.has(to) ? { from: id, type, to } : [])),
);

export function relations(): Child {
  const neighbours = groupBy(
    edges.flatMap(({ from, to }) => [
      [from, to],
      [to, from],
    ]),
    ([id]) => id,
  );
  const seen = new Set<string>();
  const drawings = edges.flatMap(({ from }) => {
    if (seen.has(from) || seen.size > MOST_DRAWN) return [];
    const group = new Set([from]);
    for (const id of group)
      for (const [, other = ""] of group.size < MOST_DRAWN ? (neighbours.get(id) ?? []) : []) group.add(other);
    for (const id of group) seen.add(id);
    return [drawGraph([...group])];
  });
  const caption =
    drawings.length > 0 ? "What supersedes and relates to what." : "No memory supersedes or relates to another yet.";
  const rest = neighbours.size > seen.size && element("p.quiet", {}, "The others are on each memory's own page.");
  return [element("h1", {}, "Relations"), element("p.quiet", {}, caption), drawings, rest];
}

/** One row for each memory, with an arc for each link beside them. That fits any width. */
export function drawGraph(ids: readonly string[]): Child {
  const own = edges.filter(({ from, to }) => ids.includes(from) && ids.includes(to));
  const heightOf = (id: string): number => ids.indexOf(id) * ROW + 11;
  const arcs = own.map(({ from, type, to }) => {
    const [start, end] = [heightOf(from), heightOf(to)];
    const bend = WIDTH - 6 - Math.min(WIDTH, 16 + Math.abs(start - end) / 6);
    return shape("path", {
      d: `M${WIDTH - 6} ${start} C${bend} ${start} ${bend} ${end} ${WIDTH - 6} ${end}`,
      class: type === "supersedes" ? type : "",
    });
  });
  const drawing = shape("svg", { width: WIDTH, height: ids.length * ROW, "aria-hidden": "true" });
  drawing.append(...arcs, ...ids.map((id) => shape("circle", { cx: WIDTH - 6, cy: heightOf(id), r: 4 })));
  const rows = ids.map((id) => {
    const said = own.filter(({ from }) => from === id).map(({ type, to }) => `${type} “${byId.get(to)?.title}”`);
    return element(
      "li",
      {},
      linkTo(id),
      element("br", {}),
      element("span.quiet", {}, said.join("; ") || byId.get(id)?.status),
    );
  });
  return element("div.graph", {}, drawing, element("ul", {}, rows));
}

function shape(name: string, attributes: Record<string, string | number>): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, String(value));
  return made;
}
