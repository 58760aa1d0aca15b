import { asWritten, byId, type Child, data, element, linkTo } from "./elements.js";
import { whenGiven } from "./memory-list.js";
import { drawGraph, edges } from "./relations.js";

export function memoryPage(id: string): Child {
  const memory = byId.get(id);
  if (!memory)
    return [element("h1", {}, "No such memory"), element("p", {}, `This page has no memory with the id ${id}.`)];
  const { title, summary, body, status, ring, appliesTo = ["all"], history = [] } = memory;
  const codes = (texts: readonly string[] | undefined): Child => texts?.map((text) => [element("code", {}, text), " "]);
  const lines = (texts: readonly string[] | undefined): Child =>
    texts?.map((text) => element("p", {}, asWritten(text)));
  const facts: Array<[string, Child]> = [
    ["Given", status === "active" && `${whenGiven(memory)}${ring ? ` (ring: ${ring})` : ""}`],
    ["To", appliesTo.includes("all") ? "every agent" : appliesTo.join(", ") || "none of the agents that memrepo knows"],
    ["With the cited code", codes(memory.cited)],
    ["Guard", memory.guard],
    ["It refuses", codes(memory.refuses)],
    ["Use", memory.use],
    ["Expires", memory.expires],
    ["Tags", codes(memory.tags)],
    ["Source", lines(memory.sources)],
    ["Evidence", lines(memory.evidence)],
    ["Root", memory.origin],
    ["File", codes([memory.path])],
  ];
  const own = edges.filter(({ from, to }) => from === memory || to === memory);
  const successors = own.filter(({ type, to }) => type === "supersedes" && to === memory);
  const changes = history.map(([at, what]) => {
    const { day, author, subject } = data.commits[at] ?? {};
    return element("li", {}, what, element("p.quiet", {}, `${day}, ${author}: ${subject}`));
  });
  return [
    status !== "active" &&
      element(
        "p.notice",
        {},
        `Not a current rule: ${status}`,
        successors.map(({ from }, at) => [
          at > 0 ? " and " : status === "superseded" ? " by " : ", and superseded by ",
          linkTo(from),
        ]),
      ),
    element("h1", {}, title),
    element("p.quiet", {}, [memory.id, memory.layer, memory.type].filter(Boolean).join(" · ")),
    data.problems
      .filter((problem) => problem.id === id)
      .map(({ message, fix }) => element("p.warn", {}, `${message} `, element("code", {}, fix))),
    !memory.isExcerpt && element("p.lead", {}, asWritten(summary)),
    element("article", {}, asWritten(body)),
    element("h2", {}, "When and why"),
    element(
      "dl",
      {},
      facts.map(([name, value]) => value && [element("dt", {}, name), element("dd", {}, value)]),
    ),
    own.length > 0 && [
      element("h2", {}, "Relations"),
      drawGraph([...new Set([memory, ...own.flatMap(({ from, to }) => [from, to])])]),
    ],
    changes.length > 0 && [element("h2", {}, "History"), element("ul.rows", {}, changes)],
    data.isShallow && element("p.quiet", {}, "The page was made in a shallow clone, so older history is missing."),
  ];
}
