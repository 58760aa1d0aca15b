import { isAboutPerson } from "../../../language/statements/about-person.js";
import { statesGeneralRule } from "../../../language/statements/general-rule.js";
import { findAgent, isPersonal } from "../../../language/statements/index.js";
import type { Draft } from "../../../store/draft.js";
import type { QuoteSource } from "../brief/quotes.js";
import type { ListedCandidate } from "./item.js";

const WEAK_BELOW = 0.5;

export interface Route extends Pick<Draft, "layer" | "appliesTo"> {
  isWeak: boolean;
  /** Why it does not go where the agent wished. */
  notice?: string;
}

function wishOf(item: ListedCandidate): NonNullable<ListedCandidate["recommended_destination"]> {
  const { recommended_destination, scope_hint, applies_to = "all", confidence } = item;
  if (item.audience === "personal") return "personal_memory";
  if (recommended_destination) return recommended_destination;
  if ((confidence ?? 1) < WEAK_BELOW) return "rollout_summaries";
  if (scope_hint === "runtime" || applies_to !== "all") return "platform";
  return scope_hint === "global" || item.general_rule ? "core" : "learnings";
}

/** Grants an agent's wish as far as the words support it: those that it quotes, where they were checked, or else its own. */
export function routeItem(item: ListedCandidate, source?: QuoteSource): Route {
  const { summary, title = "", body = "", why, evidence = [], paths = [] } = item;
  const wish = wishOf(item);
  // Whole sentences, since a quote may leave out the words that make it personal, such as "I prefer".
  const usersWords = source?.turn.role === "user" ? source.sentences : [];
  const appliesTo = item.applies_to ?? (wish === "platform" ? findAgent(summary) : undefined) ?? "all";
  const to = (layer: Draft["layer"], notice?: string): Route => ({ layer, appliesTo, isWeak: false, notice });

  if (wish === "personal_memory") return to("personal");
  if ([summary, title, body].some(isAboutPerson) || [why, ...evidence, ...usersWords].some(isPersonal)) {
    return to("personal", "goes to personal_memory: it seems to be about a person");
  }
  if (wish === "learnings" || wish === "rollout_summaries") return { ...to("learnings"), isWeak: wish !== "learnings" };
  if (appliesTo !== "all") return to("platform", wish === "core" ? "goes to platform: it is for one agent" : undefined);
  if (wish === "platform") return to("learnings", 'goes to learnings: platform needs an agent in "applies_to"');
  if (paths.length === 0 && (source ? usersWords : [summary]).some(statesGeneralRule)) return to("core");
  return to("learnings", 'goes to learnings: core takes only an explicit rule for every task ("always", "never")');
}
