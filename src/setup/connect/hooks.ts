import type { Connection } from "../../agents/hosts/host.js";
import { hookCommand, isOurCommand } from "./commands.js";
import type { ConnectPlan, HostNeed } from "./draft.js";
import { editJson, type JsonPath, type JsonSettings } from "./json-settings.js";

export function hooksPart(connection: Connection, path: string): HostNeed {
  const { events, handler, layout } = connection;
  const versionKey = `${path}#version`;

  const add = (draft: ConnectPlan): void =>
    editJson(draft, path, (settings) => {
      if (holdsOnlyVersion(settings)) draft.receipt.wasEmpty[versionKey] = "";
      if (layout === "flat" && settings.get(["version"]) === undefined) {
        settings.set(["version"], 1);
        draft.receipt.added.push(versionKey);
      }
      const command = hookCommand(draft.root);
      for (const [event, { matcher, ...timeout }] of Object.entries(events)) {
        const present = findOurHook(settings, event);
        const hook = { ...handler, command, ...timeout };
        if (present) settings.set([...present, "command"], command);
        else settings.push(["hooks", event], layout === "flat" ? { ...hook, matcher } : { matcher, hooks: [hook] });
      }
    });

  const remove = (draft: ConnectPlan): void =>
    editJson(draft, path, (settings) => {
      const before = settings.text;
      for (const event of Object.keys(settings.get(["hooks"]) ?? {}).reverse()) {
        for (let hook = findOurHook(settings, event); hook; hook = findOurHook(settings, event)) {
          const isAloneInGroup = hook.length > 3 && listAt(settings, hook.slice(0, -1)).length === 1;
          settings.remove(isAloneInGroup ? hook.slice(0, 3) : hook);
        }
      }
      const { receipt } = draft;
      // The version may be ours with no note of it, as when --local made the file and the team took it over.
      const isLeftOver = settings.text !== before && holdsOnlyVersion(settings) && !(versionKey in receipt.wasEmpty);
      if (isLeftOver || receipt.added.includes(versionKey)) settings.remove(["version"]);
      delete receipt.wasEmpty[versionKey];
      receipt.added = receipt.added.filter((key) => key !== versionKey);
    });

  return { kind: "hooks", path, add, remove };
}

function holdsOnlyVersion(settings: JsonSettings): boolean {
  return Object.keys(settings.get([]) ?? {}).join() === "version";
}

function findOurHook(settings: JsonSettings, event: string): JsonPath | undefined {
  const itemsOf = (path: JsonPath): JsonPath[] => listAt(settings, path).map((_, index) => [...path, index]);
  return itemsOf(["hooks", event])
    .flatMap((entry) => [entry, ...itemsOf([...entry, "hooks"])])
    .find((hook) => isOurCommand(settings.get([...hook, "command"])));
}

function listAt(settings: JsonSettings, path: JsonPath): unknown[] {
  const value = settings.get(path);
  return Array.isArray(value) ? value : [];
}
