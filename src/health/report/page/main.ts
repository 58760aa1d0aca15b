import { count } from "../../../text/lines.js";
import { type Child, data, element, toNodes } from "./elements.js";
import { memoryList } from "./memory-list.js";
import { memoryPage } from "./memory-page.js";
import { overview } from "./overview.js";
import { relations } from "./relations.js";

const VIEWS = { "": "Overview", memories: "Memories", relations: "Relations" };

function render(): void {
  const [, view = "", rest = ""] = /^#?(\w*)[/?]?(.*)$/s.exec(location.hash) ?? [];
  const links = Object.entries(VIEWS).map(([name, label]) =>
    element("a", { href: `#${name}`, ...(name === view && { "aria-current": "page" }) }, label),
  );
  const notice =
    data.isPrivate &&
    element(
      "p.private",
      {},
      `Private: this page holds your own inbox, and your counts from ${count(data.sessions, "session")}. Do not publish it.`,
    );
  const nav = element("nav", {}, element("strong", {}, `${data.project}: agent memory`), links);
  document.querySelector("header")?.replaceChildren(...toNodes([notice, nav]));
  document.querySelector("main")?.replaceChildren(...toNodes(contentOfView(view, rest)));
  document.title = `${document.querySelector("h1")?.textContent} · ${data.project}`;
}

function contentOfView(view: string, rest: string): Child {
  if (view === "memory") return memoryPage(new URLSearchParams(`id=${rest}`).get("id") ?? "");
  if (view === "memories") return memoryList(new URLSearchParams(rest));
  return view === "relations" ? relations() : overview();
}

function focusContent(): void {
  document.querySelector<HTMLElement>(location.hash === "#memories" ? "input" : "main")?.focus({ preventScroll: true });
}

addEventListener("hashchange", () => {
  render();
  scrollTo(0, 0);
  focusContent();
});
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target instanceof HTMLInputElement) return;
  event.preventDefault();
  const search = document.querySelector("input");
  if (search) search.focus();
  else location.hash = "#memories";
});
render();
