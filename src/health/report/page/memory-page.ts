import { isExcerpt } from "../../../text/headline.js";
import { byId, type Child, data, element, renderMarkdown, whenGiven } from "./elements.js";
import { drawGraph, edges } from "./relations.js";

export function memoryPage(id: string): Child {
  const memory = byId.get(id);
  if (!memory)
    return [element("h1", {}, "No such memory"), element("p", {}, `This page has no memory with the id ${id}.`)];
  const {
    title,
    summary,
    body,
    layer,
    type,
    status,
    ring,
    paths,
    commands,
    cites,
    guard,
    sources,
    history = [],
    use,
    path,
  } = memory;
  const codes = (texts: readonly string[] | undefined): Child => texts?.map((text) => [element("code", {}, text), " "]);
  const facts: Array<[string, Child]> = [
    ["Given", (ring === 0 || status !== "active" || !(paths ?? commands ?? cites)) && whenGiven(memory)],
    ["With the files", codes(paths)],
    ["With the commands", codes(commands)],
    ["With the cited code", codes(cites)],
    ["Guard", guard],
    ["Use", use],
    [
      "Source",
      sources?.map((source) =>
        element("p", {}, /^https?:\/\//.test(source) ? element("a", { href: source }, source) : source),
      ),
    ],
    ["File", codes([path])],
  ];
  const linked = edges.flatMap(({ from, to }) => (from === id ? to : to === id ? from : []));
  const changes = history
    .flatMap((at) => data.commits[at] ?? [])
    .map(({ day, author, subject }) => element("li", {}, subject, element("p.quiet", {}, `${day}, ${author}`)));
  return [
    element("h1", {}, title),
    element("p.quiet", {}, [layer, type, status].filter(Boolean).join(" · ")),
    data.attention
      .filter((item) => item.id === id)
      .map(({ kind, detail, fix }) => element("p.warn", {}, `${kind}. ${detail} `, element("code", {}, fix))),
    !isExcerpt(summary, body) && element("p.lead", {}, renderMarkdown(summary, true)),
    element("article", {}, renderMarkdown(body.replace(/\[\[([^[\]|]+)(?:\|([^[\]]+))?\]\]/g, toLink))),
    element("h2", {}, "When and why"),
    element(
      "dl",
      {},
      facts.map(([name, value]) => value && [element("dt", {}, name), element("dd", {}, value)]),
    ),
    linked.length > 0 && [element("h2", {}, "Relations"), drawGraph([...new Set([id, ...linked])])],
    changes.length > 0 && [element("h2", {}, "History"), element("ul.rows", {}, changes)],
  ];
}

function toLink(whole: string, id: string, label: string | undefined): string {
  const other = byId.get(id);
  return other ? `[${(label ?? other.title).replace(/[[\]]/g, "")}](<${other.path}>)` : whole;
}
