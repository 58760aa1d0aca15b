import { anyOf, type Language, matchWords } from "../language.js";

const STOP = "(?=\\s*(?:[,.:;!—–]|- |$))";
const WORD = "[\\w./@'-]{1,40}";
const ADVERB = "(?:(?:only|always|all|also|never|not|just|actually|usually|now|\\w{3,14}ly) )?";
const START = "^(?:(?:and|but|so|also|then|now|just|please|pls|first|you can) ){0,3}";
const ACTION = anyOf(`
  add, adjust, apply, ask, avoid, build, bump, call, change, check, clean, close, comment, commit, continue, convert,
  copy, create, debug, delete, deploy, disable, do, document, double check, draft, drop, edit, enable, explain, extract,
  figure, fill, find, finish, fix, follow, format, generate, get, give, go, grab, grep, handle, have, help, hide,
  implement, import, include, increase, inline, install, investigate, keep, kill, leave, let, list, load, log, look,
  make, mark, merge, migrate, mock, move, name, open, pass, paste, pick, pin, prefer, prefix, print, pull, push, put,
  raise, read, rebase, redo, reduce, refactor, regenerate, remove, rename, replace, rerun, reset, restart, return,
  revert, review, rewrite, run, save, scrap, search, see, send, set, ship, show, simplify, skip, sort, split, squash,
  start, stick, stop, store, summari[sz]e, swap, switch, tag, take, tell, test, throw, tidy, translate, treat, try,
  turn, tweak, undo, update, upgrade, use, validate, verify, wait, walk, wire, wrap, write`);
const BEHAVIOUR = anyOf(`
  accept, allow, follow, last, mount, pin, process, queue, arrive, authenticate, build, call, check, convert, create,
  deliver, fetch, feed, flow, happen, land, load, pull, reach, receive, render, replicate, resolve, validate, belong,
  block, cache, cap, come, connect, consume, contain, control, count, default, depend, deploy, drive, emit, enforce,
  expect, expire, expose, forward, generate, handle, hold, host, ignore, lag, limit, listen, live, maintain, manage,
  map, mean, mirror, need, own, point, poll, provide, publish, read, refer, require, reset, rotate, route, run, send,
  serve, share, ship, sit, speak, stand, stay, store, strip, support, sync, talk, target, terminate, track, trigger,
  truncate, use, wrap, write`);
const ARRANGED = anyOf(`
  backed, based, built, cached, called, capped, compiled, computed, configured, controlled, defined, deployed,
  deprecated, derived, done, driven, encoded, encrypted, enforced, frozen, gated, generated, handled, hosted, injected,
  kept, keyed, limited, loaded, locked, maintained, managed, measured, mirrored, mounted, named, overwritten,
  regenerated, owned, partitioned, pinned, processed, protected, proxied, published, purged, rate.limited, read.only,
  append.only, rebuilt, refreshed, replicated, required, reserved, reset, restored, rotated, routed, run, scoped,
  served, set, sharded, shared, signed, stored, synced, triggered, used, vendored, versioned, wiped, written`);
const TEAM_HABIT = anyOf(`
  use, keep, store, fetch, generate, document, review, cache, encrypt, sign, validate, put, name, write, prefer, follow,
  deploy, ship, release, run, pin, squash, rebase, merge, tag, version, host, support, target, track, log, treat, avoid,
  require, call, test, lint, format, prefix, wrap, commit, branch, cut, mock, allow, return, manage, bill, charge, send,
  build, stick, go through, do`);
const WORK_ITEM = anyOf(`
  prs?, pull requests?, commits?, commit messages?, branch(?:es)?, migrations?, endpoints?, tests?, components?,
  changes?, releases?, quer(?:y|ies), handlers?, modules?, packages?, services?, tables?, code, features?`);
const RELATIVE = anyOf(`
  wife, husband, (?:girl|boy)friend, partner, spouse, fianc[eé]e?, ex, kids?, child(?:ren)?, sons?, daughters?, baby,
  toddler, newborn, m[ou]m, dad, mother, father, parents?, sister, brother, grand\\w{2,7}, family, in-laws, uncle, aunt,
  dog, cat, roommate, landlord, doctor, dentist, lawyer`);
const SOURCE = anyOf(`
  readme, docs?, documentation, article, blog, post, page, site, tutorial, guide, book, error, warning, message, log,
  comment, output, linter, ticket, email, answer, thread, someone, somebody, guy, coworker, colleague, friend, people,
  chatgpt, it, they, he, she`);
/** A plural with no article speaks of a whole kind: "migrations are …", "jobs under cron/ run …". */
const BARE_PLURAL = `^(?!(?:the|these|those|my|your|some|both|no|\\d+) )(?:${WORD} ){0,2}[\\w-]{1,20}[^su\\W]s`;
const KIND = `${BARE_PLURAL}(?: (?:to|in|on|under|for|from|of)(?: ${WORD}){1,3})? ${ADVERB}`;
const PROJECT = "(?:repo|repository|project|codebase|monorepo|team)";
const FROM_NOW = anyOf(`
  from now on, from here on(?: out)?, going forward, moving forward, in (?:the )?future, henceforth,
  from today on(?:wards?)?, as a rule`);
const ONCE = `(?!.{0,200}${FROM_NOW})`;
const REMEMBER = anyOf(`
  remember(?! (?:to|when|what|how|which|where|if|me))(?: that| this${STOP})?, (?:keep|bear) in mind(?: that)?,
  note that, don't forget that, be aware(?: that)?, for future reference, for the record, for next time,
  (?:just )?so (?:you|u) know, fyi, heads.up, good to know, psa`);

export const english: Language = {
  pivot: matchWords(`
    btw, by the way, oh and, (?:and|but|also) (?:${FROM_NOW}|${REMEMBER}|in general|as always),
    (?<!(?:always|never) .{1,80})(?:and|but|also) (?:please )?(?:always|never) ${ACTION},
    (?:and |so |now |anyway )(?:can|could) (?:you|u),
    (?<!(?:and|so|now|if|how|why|what|where|when) )(?:can|could) (?:you|u), anyways?,
    (?<!(?:and|but|also|so|will) )${FROM_NOW}(?= (?:always|never|we|use|don't|please|all|every)\\b)`),
  dependent: matchWords(`
    ^(?:if|when|whenever|before|after|once|unless|since|because|every time|any ?time)(?= )(?!.{100}),
    ^(?:for|in|on|to|with|inside|under|across)(?: ${WORD}){1,7}$, ^${FROM_NOW}$, ^(?:what if|suppose|imagine)`),
  continuation: matchWords(`
    ^(?:it|it's|they|they're|that|that's|those|otherwise|because|since|so|which|or|not|instead),
    ^(?:else|too|no exceptions|the fix|fix(?:ed)?|reason|ever)`),

  filler: matchWords(`
    ^(?:ok(?:ay)?|oh|ah|h?mm+|ugh|yeah|yes|yep|so|and|but|also|btw|by the way|anyways?|please|pls|hey),
    ^(?:actually|honestly|alright|fwiw|lol),
    ^(?:thanks|thank you|thx|great|nice|cool|good|perfect|sure|right|well|wait|fine|sorry|looks good|lgtm)${STOP},
    ^(?:one more thing|one thing|got it|(?:the )?(?:first|second|third|last) one|option \\w)${STOP},
    ^(?:got it|understood)$, ^good (?:catch|point|job)${STOP}`),
  correction: matchWords(`
    ^(?:no+|nope|nah|wrong|incorrect|not quite|not like that|stop|correction)${STOP}, ^(?:nope|nah),
    ^no(?= (?:no|we|don't|do not|use|the|that's|that is|it's|our|never|always|this|you)\\b),
    ^(?:that's|that is|this is|you're|you are) (?:wrong|incorrect|not right|not correct|backwards|outdated)${STOP},
    ^again with (?:${WORD} ){0,4}\\w{1,30}${STOP}, ^again${STOP}, ^(?:like|as) i said,
    ^i (?:already )?told you(?: before| already)?, ^(?:that's |that is )?not how we do (?:it|things)(?: here)?${STOP}`),
  memo: matchWords(`
    ^${REMEMBER}, ^(?:note|important|reminder|nb|context|background|gotcha|tip|careful|lesson learned)${STOP},
    ^(?:(?:new|house|team|general|hard|ground) )?(?:rule(?: of thumb)?|convention|policy)(?=:), ^note to self, ^til,
    ^(?:write|note) (?:this|that) down, ^make a note(?: that)?, ^(?:save|add) (?:this )?to memory, ^important(?= for),
    ^(?:team|house) rule(?: fyi)?${STOP}, ^how many times(?: do i have to (?:say|tell you)(?: it| this)?)?${STOP},
    ^for the (?:last|\\w{3,9}th) time`),
  verdict: matchWords(`
    ^(?:let's settle (?:it|this)|(?:it's |that's )?(?:decided|settled|official)|(?:final )?(?:decision|call|answer)(?: made)?|verdict)${STOP},
    ^decision (?:from|on|of|after) …(?=:)`),
  discovery: matchWords(`
    ^(?:(?:found|fixed|solved) it|figured it out|mystery solved|found the (?:cause|bug|problem|issue))${STOP}`),
  closer: matchWords(`
    (?:please|pls|thanks|thank you|thx|btw|fyi|lol|and|but|(?:remember|note) (?:that|this)|keep that in mind)$`),

  question: matchWords(`
    ^(?:what|what's|why|how|how's|who|who's|where's|wdyt|any (?:idea|reason|chance|thoughts))(?! we (?:do|use)),
    ^(?:which|where|when) (?:${WORD} ){0,2}(?:do|does|did|should|would|can) (?:i|we|you|it),
    ^(?:where|when|which) (?:is|are|does|do|one),
    ^(?:is|are|was|were|does|did|should|would|could|shall|isn't|aren't|doesn't|didn't|shouldn't|wouldn't) \\w+,
    ^(?:do|can|will|have|has|don't|can't) (?:i|we|you|u|they), ^(?:can|will|has) (?:it|this|that|the), or (?:not|what)$,
    ^(?:right|correct)$, i wonder, wondering, curious, remind me`),
  unsure: matchWords(`
    what if, suppose, supposing, imagine, hypothetically, in theory, if we (?:ever|were|had|\\w{3,12}ed), maybe,
    perhaps, probably, might, could be, would(?! (?:like|rather|prefer)), not sure, no (?:clue|idea), dunno, idk,
    i guess, i (?:think|suspect|assume|bet|thought), seems?, thinking (?:about|of|out loud), considering, someday,
    kidding, jk, (?:haven't|not|nothing) (?:been |yet |is )?decided, undecided, tempted, pretend, let's say, i wish,
    used to be, i believe, iirc, afaik`),
  reported: matchWords(`
    ${SOURCE} (?:${WORD} ){0,6}(?:says?|said|claims?|suggests?|recommends?|told me|tells me|states), according to,
    i (?:read|heard|saw), apparently, (?:my|our) (?:last|old|previous) (?:job|company|team), ^translate, ^proofread,
    (?:says|said|shows|prints|got|getting|throws|complains):? (?:xxx+|error|warning|that),
    (?:error|warning|exception)(?=: )`),
  temporary: matchWords(`
    for now, (?:this|one) time, (?:just )?this once, (?<!as of |from |starting )today, tonight, right now,
    at the moment, atm, for the (?:moment|time being|demo),
    temporar(?:y|ily)(?! (?:files?|tables?|dir|folder|cred)\\w*), ^wip, (?:is|still|it's) (?:a )?wip, work in progress,
    (?:is|still) in progress,
    (?:for|in|on|during|finish) this (?:one|pr|task|ticket|branch|session|run|commit|change|fix|demo|spike|chat|prototype|script),
    this (?:morning|afternoon|evening|week), tomorrow, yet$, until (?:i|we're done), throwaway, one.off, never ?mind,
    todo(?=:), (?:i'm|i am|we're|we are) (?:currently|still|now|just) \\w+ing,
    currently (?:\\w+ing|broken|down|blocked), halfway through,
    (?:i'm|i am) (?:fixing|working on|debugging|refactoring|trying|testing|in the middle), next step is, brb,
    in (?:\\d+|an?|two|five|ten|a few) (?:min(?:ute)?s?|hours?)$, be quick,
    (?:meeting|call|standup|demo) (?:is|starts) (?:at|in),
    (?:a|just a) (?:quick|rough) (?:script|test|hack|draft|prototype|experiment), don't (?:bother|worry)`),
  request: matchWords(`
    ${START}(?:don't |do not |dont |no need to )?${ACTION}(?! (?:is|are|was|has|must|should|gets?|goes|runs|lives?|uses|needs|takes|happens)\\b)(?! \\w+ (?:is|are|must|goes|lives?|gets|runs|happens?)\\b),
    ${START}(?:don't|do not|let's|remember to|i need|i want|i'd like|we need (?:a|an|to)|need (?:a|an|to)|same for)`),
  errand: matchWords(`
    ^(?:and |so )?(?:then|now|next|after that|afterwards), (?:show|tell|give|send|ping) me, let me, go ahead,
    (?:fix|change|redo|revert|undo|remove|update|swap|switch|rewrite|move|do|check|rerun|try) (?:it|that|this|those|these|them|yours|again),
    when you're done, take a look, (?:can|could) (?:you|u), carry on, ^continue`),
  task: matchWords(`
    ${START}(?:add|build|create|write|implement|make|generate|draft|set up|i need|i want) (?:an?|some|me|the|\\d+)${ONCE},
    ${START}(?:find|search|grep|list|show|explain|fix|rename|replace|refactor|convert|remove|delete|install|change|update|bump|migrate)${ONCE},
    ^in … (?:find|search|list|replace|rename)`),
  inquiry: matchWords(`
    (?<!(?:that's|that is|which is) )why, find out, figure out, look into, investigate, debug, fix (?:it|that|this),
    (?:have|take) a look, what's (?:wrong|going on), any ideas?, twice, supposed to, so (?:fix|update|change),
    re\\w{2,8} it$`),
  deictic: matchWords(`
    (?:this|these|those)(?! (?:${PROJECT}|app|service|company|org|package|library|way)\\b),
    that (?:one|file|line|function|test|button|bit|part|thing), (?:you|u|i) (?:just|added|wrote|made|changed), your,
    line \\d+, above, the other one, the (?:first|second|last) one,
    the (?:file|diff|screenshot|stack ?trace|error|output|link|pr), /tmp/\\w+,
    that (?:rename|change|commit|refactor|merge), ^(?:make sure )?it (?:should|must|never|always), screenshot, attached`),
  symptom: matchWords(`
    still(?! (?:on|runs?|uses?|supports?|needs?|depends?|reads?|calls?)\\b), again, broken,
    (?<!cannot be |can't be )wrong, blank, weird, ugly, missing, typo, looks?, feels?, too (?:\\w+)$, a (?:bit|little),
    kinda, not working, (?:doesn't|isn't|won't|didn't) (?:work|load|show|render|compile|start)\\w*,
    (?:is|are|keeps?) (?:not )?(?!\\w*thing|staging|string|billing|pending)\\w+ing,
    (?:is|are) (?:down|red|green|slow|off|fine|good|ok|done$|ready|empty|back|gone), crash(?:es|ed)?, fails?, failed,
    hangs, undefined, nothing, now, (?:returns?|gives?|throws?|shows?) (?:an? )?(?:[45]\\d\\d|null|nan|\\w*error),
    needs? (?:some|more|a better|fixing|updating|work), there's an?, yesterday, since the, suddenly, anymore,
    needs? \\w+ing, twice, duplicate, fine, goes away, needs to be, as expected, worst, best, annoying, messy, a mess,
    bad, terrible, awful, horrible, great, nice, unclear, useless, instead of, happy`),

  rule: matchWords(`
    ${FROM_NOW},
    (?:${START}|(?:we|you|should|must|to|please|and|but|so) |: )(?:always|never(?! mind)) (?!\\w+(?<!e)ed\\b|\\w{2,12}[^s]s\\b|got|had|said|saw|seen|been|heard|did|knew|thought|forget|seem|happy|good|nice|fun|glad|a\\b|the\\b)\\w+,
    (?:always|never)(?<!(?:i|it|they) \\w{5,6}) (?:use|put|commit|push|edit|write|add|include|prefer|call),
    (?:don't|do not) ever, ^(?:don't|do not|no) … ever$, no exceptions, under no circumstances, at all times,
    ^(?:whenever|every time|any ?time|each time) (?:you|we|someone),
    before (?:every|each|any) \\w+(?<=^(?:run|check|make) .{0,80}), ^ever$, make sure … (?:always|never)`),
  convention: matchWords(`
    we ${ADVERB}${TEAM_HABIT}(?! (?:it|them|into|not have)\\b),
    we (?:don't|do not|no longer|can't) ${ADVERB}${TEAM_HABIT}, (?:we are|we\\x27re) (?:on|an?),
    (?:our|the|team|house) (?:\\w+ )?(?:convention|policy|standard|rule|style)(?: here)?(?: is|(?=:)), by convention,
    must(?! (?:have been|be (?:a|the|something)\\b)),
    (?:every|each|all|any|anything|everything|new) … (?:has to|have to|needs?|should|gets?|goes|go|requires?),
    ${WORK_ITEM}(?<=s|code)(?<!the \\w{2,12}) ${ADVERB}(?:should(?:n't)?|have to|need|go|belong|get|follow|stay|start with),
    should (?:always|never|only), (?:is|are) (?:not allowed|forbidden|banned|mandatory|off.limits|prohibited),
    (?:nobody|no one) (?!wants|knows|likes|cares|was|has|is)(?:\\w+s|should|may|can),
    (?:in|for|across) (?:this|our|the whole) ${PROJECT}, this ${PROJECT} \\w+s, ^(?:only use|prefer|stop using),
    ^(?:don't|do not) … (?:directly|by hand|manually|anywhere|in (?:prod|production)),
    ^no (?:${WORD} ){1,3}(?:in|on|without|allowed), i want (?:all|every|us),
    ^use … (?:everywhere|throughout|for (?:all|every\\w*|any\\w*|new)),
    ^(?:when|if) (?:you |we )?(?:add|writ|creat|touch|chang|edit)(?:e|ing)? (?:an?|any\\w*|new),
    ^avoid (?:\\w+ ){0,2}\\w+s$, we (?:have|need) to (?:stay|support|remain), we ${ADVERB}(?:go|are|stay) (?:with|on),
    (?:stick|sticks) to … (?:everywhere|for), ${KIND}(?:should|shouldn't|have to|need|get|belong|follow),
    ${KIND}are (?!\\w+ing)… here$, ^stop (?!\\w*thing)\\w+ing(?! (?:it|that|me)\\b), i don't want (?:to see|any) … in,
    you can only, ^always$, we (?:already )?have … (?:for that|for this|already),
    we (?:don't|do not) (?!(?:need|have|know|want|care|see|get|seem|think|really|even|handle)\\b)\\w+`),
  prohibition: matchWords(`
    never, don't, do not, must not, mustn't, no longer, not allowed, forbidden, banned, deprecated, generated, can't,
    ^avoid`),
  alternative: matchWords(`
    ^(?:just )?(?:use|set|call|go through|put|edit|import|throw|return|prefer|regenerate), instead`),
  substitution: matchWords(`
    ^(?:use|we use|it's|it is) … (?:not|instead of|rather than), ^(?:don't|do not|stop) (?:use|using)`),
  decision: matchWords(`
    (?:we|team|i)(?:'ve| have| has| all)? (?:decided|agreed|chose|picked|settled|standardi[sz]ed|opted|voted|adopted|dropped|ruled out),
    ^(?:decided|agreed|settled) (?:to|on|that),
    (?:decision|decided|settled|verdict|final call|final answer)(?=:| is| made), let's (?:settle|standardi[sz]e),
    (?:we're|we are|we\\x27ll|we will) (?:going with|go with|sticking|stick|staying|stay|dropping|switching|moving (?:to|off|away)|standardi[sz]ing|keeping|not (?:going to|using|doing|migrating)),
    (?:let's go|let's stick|going|we went) with … (?:for|because|since|over|as),
    we (?:switched|moved|migrated) (?:…)?(?:to|from|off), as of (?:today|now), it's (?:decided|settled|official),
    ^${WORD}(?: ${WORD})? it is$`),
  lesson: matchWords(`
    turn(?:s|ed) out, root cause(?: is| was|(?=:| of| for)),
    (?:cause|culprit|problem|issue|bug|reason|fix|solution|trick|workaround) (?:…)?was,
    (?:fix|workaround|solution|trick|culprit|cause)(?: is|(?=:)),
    (?:was|were|is|are) (?:caused by|due to|down to|because), (?:fixed|solved|resolved|fixes|cured) (?:it|that|by|them),
    (?:failed|broke|crashed|hung|fails?|breaks?|happened|happens|flaky|slow|leaked|timed out) (?:…)?because, came from,
    did the trick, went away (?:after|once|when), (?:fails?|breaks?|hangs?|crashes) (?:…)?(?:unless|without|if you),
    if you (?:see|get|hit), silently \\w+s, the hard way, only works (?:if|with|when|on|after|from),
    (?:was|were|got) (?:…)?because, that's why we,
    (?:don't|doesn't|won't) work (?:with|through|in|on|under|inside|behind)(?= … (?:so|because|use)),
    (?:made|makes) (?:it|them) go away, (?:was|were) the (?:cause|culprit|problem|reason),
    needed … to (?:work|pass|build), and (?:it|they|the \\w+) (?:stopped|went away|disappeared|cleared up),
    (?:died|failed|broke|crashed|hung) (?:…)?(?:since|due to|cause|bc)(?! (?:the last|yesterday|\\d)),
    (?:came|comes|boiled|boils) down to, been (?:green|stable|fine) (?:ever )?since,
    (?:and )?(?:all good|it works|works|it passes) now$(?<=\\w{3}ed .{1,80}), sorted it`),
  procedure: matchWords(`
    ^to \\w+\\b… (?:run|use|call|first|you),
    (?:process|procedure|steps?|flow|order|workflow)(?: to …| for …)? (?:is|are|goes)(?=:| to| first),
    (?:before|after) (?:you )?(?:merging|pushing|committing|deploying|releasing|changing|editing|pulling|adding) (?:…)?(?:run|you),
    run … (?:before|after) (?:every|each|any|merging|pushing|committing|deploying|releasing|changing|editing),
    you (?:have|need) to … (?:before|after|first|or)`),
  fact: matchWords(`
    (?<=\\w )(?<!(?:the|an?|some|my|of) )${ADVERB}(?:${BEHAVIOUR}s|goes|proxies|retries|relies|pushes)(?= ),
    (?:is|are|gets?) ${ADVERB}${ARRANGED}, \\w{2,20}(?:s|data) ${ADVERB}(?:${BEHAVIOUR}|go|happen|branch)(?= ),
    (?:is|are) ${ADVERB}(?:in|on|under|behind|at|our)(?= ), source of truth,
    (?:doesn't|does not|don't|do not|can't|cannot)(?<=\\w .{4,8}) (?:support|allow|accept|handle|reach|access|be \\w+ed),
    has no, (?:limit|timeout|quota|ttl|cap|default) (?:…)?is, ^our … (?:is|are), ends? up in, ^[\\w ]{1,40} = \\w+,
    (?:is|are) (?:always|never|all|only|just an?|actually),
    (?:is|are) the (?:only|one|main|primary|canonical|real|default|legacy|old|new), can only, only \\w{3,14}s,
    ${KIND}(?:are|have|can't|cannot|${BEHAVIOUR}),
    (?:is|are|gets?) ${ADVERB}(?:\\w{2,12}ed|sent|made|read) (?:by|through|via|from|as|per),
    (?:can't|cannot) (?:leave|exceed|talk|connect|run), comes? from, we (?:already )?have (?:no|one|two|three|separate),
    (?:is|are) ${WORD} only$`),
  declarative: matchWords(`
    (?<=\\w )(?:is|are|has|have|has to|can only|can't|cannot|doesn't|won't|takes|returns|(?:only|always|never) \\w+s),
    \\w+ = \\w+, (?<=\\w )\\w{3,14}[^s]s (?:the|an?|every|all|any|its)`),
  generic: matchWords(`
    only, always, never, every\\w*, each, all, any\\w*, nightly, daily, weekly, hourly, monthly, per, by default,
    at most, max(?:imum)?, limit, utc, otherwise, because, so(?= \\w), not(?= \\w)(?<!(?:is|are|do|does) not),
    automatically, on purpose, by design, legacy, our, throughout, via, through, no direct, on every, the whole,
    that's why, ${KIND}(?:are|have|${BEHAVIOUR}), requirement`),
  screen: matchWords(`
    buttons?, icons?, header, footer, spinner, modal, dropdown, rows?, labels?, title, page, cards?, logo, menu,
    sidebar, form, tooltip, banner, link, tabs?, chart, font, padding, border`),
  system: matchWords(`
    prod(?:uction)?, staging, sandbox, ci, pipelines?, db, databases?, replicas?, schemas?, migrations?, tables?,
    columns?, apis?, endpoints?, services?, svc, gateway, proxy, queues?, workers?, cron, jobs?, cache, cdn, buckets?,
    clusters?, servers?, backend, frontend, clients?, sdk, repo, monorepo, branch(?:es)?, main, deploys?, releases?,
    builds?, configs?, secrets?, tokens?, auth\\w*, sessions?, flags?, webhooks?, logs, metrics, timestamps?, ids?,
    env\\w*, tests, packages?, modules?, team, vendor, customers?, tenants?, users, backups?, infra\\w*, firmware,
    devices?, events, amounts?, prices, dates, assets, images, system, app, lambda, docker, kubernetes, k8s,
    containers?, redis, postgres, mysql, kafka, s3, terraform, orders, invoices, payments?, billing, data, library,
    code, folder, director(?:y|ies), scripts?, hooks?, types, styles, strings, routes?, models?, mobile, web, sso,
    access`),

  privateLife: matchWords(`
    my (?:\\w+ )?${RELATIVE}(?:'s)?(?! (?:process|component|class|node|element|branch|api|table)),
    (?:the|our) (?:kids|baby|wife|son|daughter),
    my (?:\\w+ )?(?:health|back|wrists?|eyes?|eyesight|knee|meds|medications?|salary|pay|raise|bonus|rent|visa|birthday|age|religion|faith|address|home|house|apartment|phone number|review|boss|manager|lead|resume|cv|marriage|wedding|savings|debts?|shrink),
    adhd, autis\\w+, dyslexi\\w+, bipolar, depress(?:ed|ion), anxiety, panic attacks?, ptsd, ocd, burn(?:ed|t)?.?out,
    therap(?:y|ist), migraines?, insomnia, diabet\\w+, cancer, chemo\\w*, surgery, chronic\\w*, diagnosed with,
    allergic, pregnan\\w+, ivf, miscarriage, rehab, sober, arthritis, asthma, epilep\\w+, rsi, carpal tunnel,
    (?:in|to|at) (?:the )?hospital, (?:maternity|paternity|parental|sick|medical) leave, (?:is|am|i'm|off|out) sick,
    divorc\\w+, broke up, funeral, passed away, custody, daycare, school run, mortgage, in debt, underpaid, laid off,
    (?:being|getting|got) fired, on a pip, job (?:hunt\\w*|offer|search), interviewing, resign\\w*,
    (?:i'm|i am) (?:quitting|leaving|gay|trans|queer|vegan|vegetarian|muslim|jewish|christian|deaf|colou?r.?blind|broke|\\d\\d),
    ramadan, shabbat, church, mosque, between (?:us|you and me), off the record, don't tell,
    keep (?:this|it) (?:private|quiet|to yourself), confidentially,
    i (?:live|moved|voted|pray|earn|suffer|grew up|was born),
    (?:is|he's|she's) (?:an? )?(?:idiot|incompetent|lazy|jerk|toxic), newborn,
    (?:my|his|her) (?:\\w+ )?(?:diagnosis|condition|illness|disability|treatment|recovery|appointment),
    (?:i'm|i am|i've been|i feel|he's|she's) (?:\\w+ )?(?:fasting|grieving|exhausted|stressed|depressed|anxious|lonely|struggling|ill|disabled|single|married|engaged|retiring|moving (?:to|house)),
    i have (?:an? |two |three )?${RELATIVE}, (?:his|her) ${RELATIVE}, a raise, on leave, bereave\\w+,
    (?:is|are) (?:quitting|leaving the company|being let go), medications?, antidepressants?, hearing aids?, wheelchair,
    recruiter, green card, i make \\S?\\d+k, dialysis`),
  taste: matchWords(`
    i(?:'d| would)? (?:really |personally |much |generally |usually )?(?:prefer|rather|hate|dislike|can't stand),
    i (?:really |don't )?(?:like|love) (?!it\\b|that|this|the\\b)\\w+, personally,
    my (?:own )?(?:preference|taste|timezone|editor|name is|pronouns|native language), call me,
    (?:i'm|i am) (?:new to|an? (?:\\w+ )?(?:beginner|junior|senior|developer|engineer|student|person|owl)|based in|not a native|left.handed),
    i (?:usually|normally|only|mostly) (?:work|use|code), i (?:work (?:from|nights|part|remote)|don't work|use),
    (?:always|never|${FROM_NOW}) …(?:(?:answer|reply|respond|talk|speak|explain) (?:…)?(?:me|in (?:english|chinese|spanish|german|french|japanese|korean))|(?:answers|replies|explanations)),
    (?:i'm|i am|i'll be|he's|she's) (?:off|out|away|offline|unavailable|on (?:vacation|holiday))`),
  team: matchWords("we, us, our, here, team, repo, project, codebase"),
  individual: matchWords("i, i'm, i've, i'd, me, my, myself, mine, he, she, he's, she's, his, her, him"),
};
