import { count } from "../../../text/lines.js";
import { groupBy } from "../../../text/list.js";
import { type Child, data, disclosure, element, linkToView } from "./elements.js";
import { broughtBy, changed } from "./lookup.js";

const MOST_SHOWN = { atTop: 8, below: 3 };
/** A folder is open at first when this share of the replayed commits changed it. */
const BUSY = 1 / 4;

export function folders(state: URLSearchParams): Child {
  const caption = `The rules that are tied to their files, and how many of the last ${count(data.replayed, "commit")} changed them. Pick a file to look it up.`;
  return (
    data.files.length > 0 && [
      element("h2", {}, "Folders"),
      element("p.quiet", {}, caption),
      element("div.tree", {}, entries(state, "", data.files)),
    ]
  );
}

function entries(state: URLSearchParams, prefix: string, files: readonly string[]): Child {
  const all = [...groupBy(files, (file) => prefix + file.slice(prefix.length).split("/")[0])]
    .map(([path, inside]) => ({ path, inside, isFile: inside[0] === path, commits: changed.get(path) ?? 0 }))
    .sort((first, second) => second.commits - first.commits || Number(first.isFile) - Number(second.isFile));

  function entry({ path, inside, isFile, commits }: (typeof all)[number]): Child {
    const name = path.slice(prefix.length);
    const share = commits / Math.max(1, data.replayed);
    const use = [element("progress", { value: `${share}`, "aria-hidden": "true" }), quiet(count(commits, "commit"))];
    if (isFile) return element("div.entry", {}, linkToView("file", { path }, name), quiet(""), use);
    const rules = broughtBy(path).length;
    const known = rules > 0 ? linkToView("memories", { folder: path }, count(rules, "rule")) : quiet("no rule");
    const summary = element("summary.entry", {}, element("span", {}, `${name}/`), known, use);
    return disclosure(state, path, summary, () => entries(state, `${path}/`, inside), commits > 1 && share >= BUSY);
  }

  const most = prefix ? MOST_SHOWN.below : MOST_SHOWN.atTop;
  const rest = all.slice(most);
  const more = element("summary.entry", {}, quiet(`${rest.length} more`));
  return [
    all.slice(0, most).map(entry),
    rest.length > 0 && disclosure(state, `${prefix}*`, more, () => rest.map(entry)),
  ];
}

function quiet(text: string): Child {
  return element("span.quiet", {}, text);
}
