import { count } from "../../../text/lines.js";
import { groupBy } from "../../../text/list.js";
import type { Attention } from "../data.js";
import { bar, type Child, data, element, linkTo } from "./elements.js";

const MOST_OF_A_KIND = 8;
const NEVER_GIVEN_WHY = "No counted session or replayed commit brought these. Give each a trigger, or retire it.";

export function overview(): Child {
  if (data.memories.length === 0) {
    return [
      element("h1", {}, "No memory is committed yet"),
      element("p", {}, "Bring in the rules that you have, connect your agent, and commit:"),
      element("pre", {}, 'memrepo import\nmemrepo connect claude-code\ngit add . && git commit -m "Add agent memory"'),
      inbox(),
    ];
  }
  const active = data.memories.filter(({ status }) => status === "active");
  const { bytes, budget } = data.ringZero;
  const kinds = groupBy(data.attention, ({ kind }) => kind);
  return [
    element("h1", {}, "Needs attention"),
    element(
      "p.quiet",
      {},
      `${count(active.length, "active memory", "active memories")}, ${active.filter(({ guard }) => guard).length} with a guard, as of ${data.day}.`,
    ),
    kinds.size === 0 && element("p", {}, "Nothing is stale, unused or over its budget."),
    [...kinds].map(([kind, items]) => attention(kind, items)),
    element("h3", {}, "Ring 0, which every session gets"),
    bar(bytes / budget),
    element("p.quiet", {}, `${bytes} of ${budget} bytes. To see it: `, element("code", {}, "memrepo load")),
    inbox(),
    folders(),
  ];
}

function attention(kind: string, items: readonly Attention[]): Child {
  const rows = (some: readonly Attention[]): Child =>
    element(
      "ul.rows",
      {},
      some.map(({ id, detail, fix }) =>
        element("li", {}, linkTo(id), ` ${detail}`, element("p", {}, element("code", {}, fix))),
      ),
    );
  const rest = items.slice(MOST_OF_A_KIND);
  return [
    element("h3.warn", {}, `${kind} (${items.length})`),
    kind === "Never given" && element("p.quiet", {}, NEVER_GIVEN_WHY),
    rows(items.slice(0, MOST_OF_A_KIND)),
    rest.length > 0 && element("details", {}, element("summary", {}, `${rest.length} more`), rows(rest)),
  ];
}

function inbox(): Child {
  const rows = data.inbox.map(({ id, summary }) => element("li", {}, element("code", {}, id), ` ${summary}`));
  return rows.length > 0 && [element("h2", {}, "Your inbox"), element("ul.rows", {}, rows)];
}

function folders(): Child {
  const busiest = Math.max(1, ...data.folders.map(({ commits }) => commits));
  const rows = data.folders.map(({ path, commits, memories }) => {
    const href = `#memories?${new URLSearchParams({ folder: path })}`;
    const known =
      memories.length > 0
        ? element("a", { href }, count(memories.length, "memory", "memories"))
        : element(commits > 0 ? "span.warn" : "span.quiet", {}, "no memory");
    return element(
      "li.folder",
      {},
      element("span", {}, path === "." ? "(top folder)" : path),
      known,
      bar(commits / busiest),
      element("span.quiet", {}, count(commits, "commit")),
    );
  });
  const caption = `The memories that their files bring, and how many of the last ${count(data.replayed, "commit")} changed them.`;
  return (
    rows.length > 0 && [element("h2", {}, "Folders"), element("p.quiet", {}, caption), element("ul.rows", {}, rows)]
  );
}
