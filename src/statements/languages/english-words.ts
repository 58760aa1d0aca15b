import { anyOf } from "../language.js";

// The word classes and small phrases that the English cues are built from.

export const STOP = "(?=\\s*(?:[,.:;!—–]|- |$))";
export const WORD = "[\\w./@'-]{1,40}";
export const ADVERB = "(?:(?:only|always|all|also|never|not|just|actually|usually|now|\\w{3,14}ly) )?";
export const START = "^(?:(?:and|but|so|also|then|now|just|please|pls|first|you can) ){0,3}";
export const ACTION = anyOf(`
  add, adjust, apply, ask, avoid, build, bump, call, change, check, clean, close, comment, commit, continue, convert,
  copy, create, debug, delete, deploy, disable, do, document, double check, draft, drop, edit, enable, explain, extract,
  figure, fill, find, finish, fix, follow, format, generate, get, give, go, grab, grep, handle, have, help, hide,
  implement, import, include, increase, inline, install, investigate, keep, kill, leave, let, list, load, log, look,
  make, mark, merge, migrate, mock, move, name, open, pass, paste, pick, pin, prefer, prefix, print, pull, push, put,
  raise, read, rebase, redo, reduce, refactor, regenerate, remove, rename, replace, rerun, reset, restart, return,
  revert, review, rewrite, run, save, scrap, search, see, send, set, ship, show, simplify, skip, sort, split, squash,
  start, stick, stop, store, summari[sz]e, swap, switch, tag, take, tell, test, throw, tidy, translate, treat, try,
  turn, tweak, undo, update, upgrade, use, validate, verify, wait, walk, wire, wrap, write`);
export const BEHAVIOUR = anyOf(`
  accept, allow, follow, last, mount, pin, process, queue, arrive, authenticate, build, call, check, convert, create,
  deliver, fetch, feed, flow, happen, land, load, pull, reach, receive, render, replicate, resolve, validate, belong,
  block, cache, cap, come, connect, consume, contain, control, count, default, depend, deploy, drive, emit, enforce,
  expect, expire, expose, forward, generate, handle, hold, host, ignore, lag, limit, listen, live, maintain, manage,
  map, mean, mirror, need, own, point, poll, provide, publish, read, refer, require, reset, rotate, route, run, send,
  serve, share, ship, sit, speak, stand, stay, store, strip, support, sync, talk, target, terminate, track, trigger,
  truncate, use, wrap, write, skip, seed, parse, reject, drop, retry, start with, end with, override, overwrite,
  inherit, include, join, break, throttle, cut off, exist`);
export const ARRANGED = anyOf(`
  backed, based, built, cached, called, capped, compiled, computed, configured, controlled, defined, deployed,
  deprecated, derived, done, driven, encoded, encrypted, enforced, frozen, gated, generated, handled, hosted,
  injected, kept, keyed, limited, loaded, locked, maintained, managed, measured, mirrored, mounted, named,
  overwritten, regenerated, owned, partitioned, pinned, processed, protected, proxied, published, purged,
  rate.limited, read.only, append.only, rebuilt, refreshed, replicated, required, reserved, reset, restored, rotated,
  routed, run, scoped, served, set, sharded, shared, signed, stored, synced, triggered, used, vendored, versioned,
  wiped, written, lowercased, hashed, normali[sz]ed, cut off, throttled, pulled, calculated, indexed, archived,
  deleted, case.sensitive, created`);
export const TEAM_HABIT = anyOf(`
  use, keep, store, fetch, generate, document, review, cache, encrypt, sign, validate, put, name, write, prefer, follow,
  deploy, ship, release, run, pin, squash, rebase, merge, tag, version, host, support, target, track, log, treat, avoid,
  require, call, test, lint, format, prefix, wrap, commit, branch, cut, mock, allow, return, manage, bill, charge, send,
  build, stick, go through, do`);
export const WORK_ITEM = anyOf(`
  prs?, pull requests?, commits?, commit messages?, branch(?:es)?, migrations?, endpoints?, tests?, components?,
  changes?, releases?, quer(?:y|ies), handlers?, modules?, packages?, services?, tables?, code, features?`);
export const RELATIVE = anyOf(`
  wife, husband, (?:girl|boy)friend, partner, spouse, fianc[eé]e?, ex, kids?, child(?:ren)?, sons?, daughters?, baby,
  toddler, newborn, m[ou]m, dad, mother, father, parents?, sister, brother, grand\\w{2,7}, family, in-laws, uncle, aunt,
  dog, cat, roommate, landlord, doctor, dentist, lawyer`);
export const SOURCE = anyOf(`
  readme, docs?, documentation, article, blog, post, page, site, tutorial, guide, book, error, warning, message, log,
  comment, output, linter, ticket, email, answer, thread, someone, somebody, guy, coworker, colleague, friend, people,
  chatgpt, it, they, he, she`);
/** A plural with no article speaks of a whole kind: "migrations are …", "jobs under cron/ run …". */
const BARE_PLURAL = `^(?!(?:the|these|those|my|your|some|both|no|\\d+) )(?:${WORD} ){0,2}[\\w-]{1,20}[^su\\W]s`;
export const KIND = `${BARE_PLURAL}(?: (?:to|in|on|under|for|from|of)(?: ${WORD}){1,3})? ${ADVERB}`;
export const PROJECT = "(?:repo|repository|project|codebase|monorepo|team)";
export const FROM_NOW = anyOf(`
  from now on, from here on(?: out)?, going forward, moving forward, in (?:the )?future, henceforth,
  from today on(?:wards?)?, as a rule`);
export const ONCE = `(?!.{0,200}${FROM_NOW})`;
export const REMEMBER = anyOf(`
  remember(?! (?:to|when|what|how|which|where|if|me))(?: that| this${STOP})?, (?:keep|bear) in mind(?: that)?,
  note that, don't forget that, be aware(?: that)?, for future reference, for the record, for next time,
  (?:just )?so (?:you|u) know, fyi, heads.up, good to know, psa`);
const FINITE_VERB = anyOf("is, are, must, goes, lives?, gets, runs, happens?");
/** "Deploy" is a noun in "deploy runs nightly" and in "deploy keys are shared". */
export const NOT_A_SUBJECT = `(?! (?:was|has|should|get|uses|needs|takes)\\b)(?! (?:\\w+ )?${FINITE_VERB}\\b)`;
export const UNIT_OF_WORK = anyOf(
  `one, pr, task, ticket, branch, session, run, commit, change, fix, demo, spike, chat, prototype, script`,
);
export const REDO = anyOf(
  `fix, change, redo, revert, undo, remove, update, swap, switch, rewrite, move, do, check, rerun, try`,
);
export const CREATE = anyOf(`add, build, create, write, implement, make, generate, draft, set up, i need, i want`);
export const ALTER = anyOf(
  `find, search, grep, list, show, explain, fix, rename, replace, refactor, convert, remove, delete, install, change, update, bump, migrate`,
);
export const NOT_A_COMMAND = anyOf(`
  \\w+(?<!e)ed\\b, \\w{2,12}[^s]s\\b, got, had, said, saw, seen, been, heard, did, knew, thought, forget, seem,
  happy, good, nice, fun, glad, a\\b, the\\b, end up, know, manage to, get (?:this|it|stuck|confused), mess, miss,
  lose`);
export const DECIDED = anyOf(`
  decided, agreed, chose, picked, settled, standardi[sz]ed, opted, voted, adopted, dropped, ruled out, landed on,
  went for, committed to, signed off on`);
export const CHOOSING = anyOf(
  `going with, go with, sticking, stick, staying, stay, dropping, switching, moving (?:to|off|away), standardi[sz]ing, keeping, not (?:going to|using|doing|migrating)`,
);
export const MILESTONE = anyOf(
  `merging, pushing, committing, deploying, releasing, changing, editing, pulling, adding`,
);
export const OWN_AFFAIR = anyOf(
  `health, back, wrists?, eyes?, eyesight, knee, meds, medications?, salary, pay, raise, bonus, rent, visa, birthday, age, religion, faith, address, home, house, apartment, phone number, review, boss, manager, lead, resume, cv, marriage, wedding, savings, debts?, shrink`,
);
export const IDENTITY = anyOf(
  `quitting, leaving, gay, trans, queer, vegan, vegetarian, muslim, jewish, christian, deaf, colou?r.?blind, broke, \\d\\d`,
);
export const CONDITION = anyOf(
  `fasting, grieving, exhausted, stressed, depressed, anxious, lonely, struggling, ill, disabled, single, married, engaged, retiring, moving (?:to|house)`,
);
export const BACKGROUND = anyOf(
  `new to, an? (?:\\w+ )?(?:beginner|junior|senior|developer|engineer|student|person|owl), based in, not a native, left.handed`,
);
export const TONGUE = anyOf(`english, chinese, spanish, german, french, japanese, korean`);
export const ANSWER = anyOf(`answer, reply, respond, talk, speak, explain`);
