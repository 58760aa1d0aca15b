import { count } from "../../../text/lines.js";
import { type Child, data, element, toNodes } from "./elements.js";
import { lookup } from "./lookup.js";
import { memoryList } from "./memory-list.js";
import { memoryPage } from "./memory-page.js";
import { overview } from "./overview.js";
import { relations } from "./relations.js";

const VIEWS = { "": "Overview", file: "Lookup", memories: "Memories", relations: "Relations" };

function render(): void {
  const [, view = "", rest = ""] = /^#?(\w*)[/?]?(.*)$/s.exec(location.hash) ?? [];
  const links = Object.entries(VIEWS).map(([name, label]) =>
    element("a", { href: `#${name}`, ...(name === view && { "aria-current": "page" }) }, label),
  );
  const notice =
    data.isPrivate &&
    element(
      "p.notice",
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
  const state = new URLSearchParams(rest);
  if (view === "memories") return memoryList(state);
  if (view === "file") return lookup(state);
  return view === "relations" ? relations() : overview(state);
}

function contentLinks(): HTMLElement[] {
  return Array.from(document.querySelectorAll("main a"));
}

/** The browser cannot restore a place in content that is made afterwards, so each entry of its history keeps its own. */
function keepPlace(): void {
  const link = contentLinks().indexOf(document.activeElement as HTMLElement);
  history.replaceState({ top: scrollY, link }, "");
}

function arrive(): void {
  const { top = 0, link = -1 } = history.state ?? {};
  render();
  scrollTo(0, top);
  const start = document.querySelector<HTMLElement>(/^#(?:memories|file\??)$/.test(location.hash) ? "input" : "main");
  (contentLinks()[link] ?? start)?.focus({ preventScroll: true });
}

history.scrollRestoration = "manual";
addEventListener("click", keepPlace);
addEventListener("scrollend", keepPlace);
addEventListener("hashchange", arrive);
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target instanceof HTMLInputElement) return;
  event.preventDefault();
  const search = document.querySelector("input");
  if (search) search.focus();
  else location.hash = "#memories";
});
arrive();
