import type { Draft } from "../../gates/draft.js";
import { isAboutPerson } from "../../statements/about-person.js";
import { statesGeneralRule } from "../../statements/general-rule.js";
import { findAgent, isPersonal } from "../../statements/index.js";
import { WEAK_BELOW } from "../proposal.js";
import type { ListedCandidate } from "./item.js";

export interface Route extends Pick<Draft, "layer" | "appliesTo"> {
  isWeak: boolean;
  /** Why it does not go where the agent wished. */
  notice?: string;
}

function wishOf(item: ListedCandidate): NonNullable<ListedCandidate["recommended_destination"]> {
  const { recommended_destination, scope_hint, applies_to = "all", confidence } = item;
  if (recommended_destination) return recommended_destination;
  if ((confidence ?? 1) < WEAK_BELOW) return "rollout_summaries";
  if (scope_hint === "runtime" || applies_to !== "all") return "platform";
  return scope_hint === "global" ? "core" : "learnings";
}

/** Grants an agent's wish as far as the item's own words support it. */
export function routeItem(item: ListedCandidate): Route {
  const { summary, title = "", body = "", why, evidence = [], paths = [] } = item;
  const wish = wishOf(item);
  const appliesTo = item.applies_to ?? (wish === "platform" ? findAgent(summary) : undefined) ?? "all";
  const to = (layer: Draft["layer"], notice?: string): Route => ({ layer, appliesTo, isWeak: false, notice });

  if (wish === "personal_memory") return to("personal");
  if ([summary, title, body].some(isAboutPerson) || [why, ...evidence].some(isPersonal)) {
    return to("personal", "goes to personal_memory: it seems to be about a person");
  }
  if (wish === "learnings" || wish === "rollout_summaries") return { ...to("learnings"), isWeak: wish !== "learnings" };
  if (appliesTo !== "all") return to("platform", wish === "core" ? "goes to platform: it is for one agent" : undefined);
  if (wish === "platform") return to("learnings", 'goes to learnings: platform needs an agent in "applies_to"');
  if (paths.length === 0 && statesGeneralRule(summary)) return to("core");
  return to("learnings", 'goes to learnings: core takes only an explicit rule for every task ("always", "never")');
}
