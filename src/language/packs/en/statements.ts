import { anyOf, type Language, matchWords } from "../language.js";

const STOP = "(?=\\s*(?:[,.:;!—–]|- |$))";
const WORD = "[\\w./@'-]{1,40}";
const PROJECT = "(?:repo|repository|project|codebase|monorepo|team)";
const FROM_NOW = anyOf(`
  from now on(?:wards?)?, from here on(?: out)?, from (?:today|this point) (?:on(?:wards?)?|forward), henceforth,
  (?:going|moving) forwards?(?! with), as a (?:general )?rule`);
const ALWAYS = anyOf("always, never(?! mind)(?: ever)?, (?:don't|do not) ever");
/** What follows "always" or "never" in a report: "never seen", "always fails", "always the same". */
const NOT_A_COMMAND = `${anyOf(`
  \\w+(?<!e|emb)ed, \\w+[^su\\W]s, \\w{3,}ing, \\w+ly(?<!ply|rely), got, had, said, saw, seen, been, heard, did, knew, thought,
  came, went, ran, made, done, gonna, an?, the, this, that, it, i, in, on, at, to, so, too, again, before, once, same, null,
  true, false, empty, happy, good`)}\\b`;
const COMMAND = `${ALWAYS} (?!${NOT_A_COMMAND})[a-z_]+`;
const YOU = anyOf(`
  (?:you|u|we) (?:should|must|need to|have to|are to), (?:make|be) sure (?:to|(?:that )?(?:you|u|we)), remember to, try to,
  i (?:want|need|expect|would like) (?:you|us) to, i'd like (?:you|us) to, let's, just`);
const EACH_TIME = anyOf("whenever, (?:every|any|each) ?time");
const CHANGE = anyOf(`
  add, build, create, write, implement, make(?! sure), generate, draft, set up, find, search, list, show, explain, fix,
  rename, replace, refactor, convert, remove, delete, install, change, update, migrate, debug, investigate, look`);
const ACTION = anyOf(`
  ${CHANGE}, ask, avoid, call, check, commit, deploy, document, edit, follow, format, give, go, handle, import, include,
  keep, leave, log, make, merge, move, name, open, pass, pin, prefer, prefix, push, put, read, rebase, return, review, run,
  save, send, set, skip, sort, split, squash, start, stick, stop, store, tag, tell, test, throw, treat, try, use, validate, wrap`);
const START = "^(?:(?:and|but|so|also|then|now|just|please|pls|first) ){0,3}";
/** "Deploy" is a noun in "deploy runs nightly" and in "deploy keys are shared". */
const NOT_A_SUBJECT = "(?! (?:was|has|should|uses|needs|takes)\\b)(?! (?:\\w+ )?(?:is|are|must|goes|lives?|runs)\\b)";
const RELATIVE = anyOf(`
  wife, husband, (?:girl|boy)friend, spouse, fianc[eé]e?, ex, kids?, sons?, daughters?, baby, toddler, newborn, m[ou]m, dad,
  mother, father, parents, sister, brother, grand(?:ma|pa|mother|father|parents), family, in-laws, uncle, aunt, dog, cat,
  roommate, landlord, doctor, dentist, lawyer, boss`);
const OWN_AFFAIR = anyOf(`
  wrists?, eyes?, eyesight, knee, meds, medications?, salary, bonus, rent, visa, birthday, religion, faith, apartment,
  phone number, cv, marriage, wedding, savings, debts?, startup, loans?, pension, taxes, citizenship, passport, diet`);
/** Words of our trade too, where a noun follows: "my child process", "my health check", "my home page". */
const DOUBLE_MEANING = anyOf(`
  child(?:ren)?, partner, health, back, home, house, address, age, pay, raise, manager, lead, resume, mood, sleep, weight`);
const NO_NOUN = `(?=${STOP}|'s| (?:is|are|was|were|has|have|had|got|and|hurts?|keeps|starts|said|wants|in|to|at|will)\\b)`;
const CONDITION = anyOf(`
  fasting, grieving, exhausted, stressed, depressed, anxious, lonely, ill, disabled, single, married, engaged, retiring,
  moving house, sick, unwell, diagnosed, sued, arrested, evicted, quitting, leaving the company, gay, trans, queer, vegan,
  vegetarian, muslim, jewish, christian, deaf, colou?r.?blind, broke`);
const BACKGROUND = anyOf(`
  new to, an? (?:\\w+ )?(?:beginner|junior|senior|developer|engineer|student|person|owl), based in, not a native, left.handed`);
const TONGUE = anyOf("english, chinese, spanish, german, french, japanese, korean");
const ANSWER = anyOf("answer, reply, respond, talk, speak, explain");

export const en: Language = {
  script: /[a-z]/i,
  fold: (text) => text.replaceAll("’", "'"),

  pivot: matchWords(`
    btw, by the way, oh and, anyways?, (?:and|but|also) (?:please )?(?:${FROM_NOW}|in (?:the )?future|remember|keep in mind),
    (?<!(?:always|never) .{1,80})(?:and|but|also) (?:please )?${ALWAYS} ${ACTION},
    (?<!(?:how|why|what|where|when|${FROM_NOW}),? )(?:(?:and|so|now) )?(?:can|could) (?:you|u)`),
  dependent: matchWords(`
    ^(?:if|when|${EACH_TIME}|before|after|once|unless|since|because|while)(?= ), ^(?:${FROM_NOW}|in general)$,
    ^(?:for|in|on|to|with|inside|under|across)(?: ${WORD}){1,7}$`),
  sequel: matchWords(`
    ^(?:it|it's|they|they're|otherwise|because|the reason|no exceptions|instead), ^(?:use|call|put|go through) … instead`),
  filler: matchWords(`
    ^(?:ok(?:ay)?|k|oh|ah|h?mm+|ugh|yeah|yes|yep|so|and|but|also|btw|by the way|anyways?|please|pls|plz|hey|nope|nah),
    ^(?:actually|honestly|seriously|alright|lol|fyi|thanks|thank you|thx|(?:like|as) i said|i (?:already )?told you(?: to)?),
    ^(?:great|nice|cool|good|perfect|sure|well|wait|fine|sorry|no+|wrong|stop|again|got it|one more thing|important|note)${STOP},
    ^(?:great|nice|cool|good|perfect|no+|now)(?= (?:we|always|never|from|going|don't|remember|and|also)\\b),
    ^(?:that's|that is|this is) (?:wrong|incorrect|not right)${STOP}`),
  closer: matchWords("(?:please|pls|thanks|thank you|thx|btw|lol|and|but|ok(?:ay)?)$"),

  memo: matchWords(`
    ^(?:(?:can|could) you (?:please )?|i (?:want|need) you to |just |always )?(?:remember|memori[sz]e)(?! (?:to|when|what|how|which|where|why|if|me|seeing)\\b)(?: that| this${STOP})?(?: for (?:next time|later|the future))?,
    ^(?:just )?(?:keep|bear) (?:this )?in mind(?: that)?, ^(?:don't|do not|never) forget(?: that|${STOP}),
    ^for (?:future reference|next time|the record), ^note (?:to self|for (?:the future|next time|later)),
    ^(?:write|note) (?:this|that) down, ^make a note(?: that| of this)?, ^(?:save|add|commit) (?:this )?to (?:your )?memory,
    ^(?:(?:new|house|team|general|hard|ground|standing) )?(?:rule(?: of thumb)?|convention|policy)(?: here| for this ${PROJECT})?(?=:),
    (?:(?<=^|so |please )remember (?:that|this|it)|keep (?:that|this) in mind)(?: for (?:next time|later|the future))?$`),
  rule: matchWords(`
    ${FROM_NOW}(?! (?:it|i'll|i will)\\b)(?!(?<=^${FROM_NOW})$), (?:^|: )(?:please )?(?:${YOU} )?${COMMAND}, please ${COMMAND},
    ^(?:in (?:the )?future|next time),? (?:please|${ALWAYS}|don't|do not|make sure|${YOU}(?<!let's|just)|use|ask|run|check),
    ^(?:when|if|before|after|in|for) … (?<!(?:i|it|they|that|and|will|to|is|are|can|would) )${ALWAYS} ${ACTION},
    ^${EACH_TIME} (?:you|u) …(?<!\\b(?:i|it|you|u|to|the|an?)) (?:please |${YOU} )?${ACTION}, under no circumstances,
    ^(?:don't|do not) … ever(?: again)?$, ^(?:remember to )?${ACTION} … (?:(?:before|after) (?:every|each|any) \\w+$|${EACH_TIME} you),
    ^remember to … (?:before|after|when) (?:you|\\w+ing), ^(?:no|${ACTION}) … no exceptions`),
  duty: matchWords(`
    (?<!\\ban? \\w+ (?:that|which) )(?:must|should|shall|ha(?:s|ve) to|needs? to) (?:always|never)(?! have (?:been|\\w+ed)), we ${COMMAND}(?<! (?:get|see|have|end|hit)),
    ^(?:all|every|any) … must, (?:is|are) (?:never allowed|forbidden|banned|off.limits), ^${ACTION} … at all times`),
  decision: matchWords(`
    (?:we|team)(?:'ve| have| has| all| just| finally){0,2} (?:decided|agreed|settled on|standardi[sz]ed on|voted|opted|chose|ruled out),
    ^(?:decided|agreed) (?:to|on|that), ^(?:(?:final|team) )?(?:decision|decided)(?: made)?(?=:), it(?:'s| was| has been) decided,
    (?:our|team|final) (?:decision|convention|policy|rule|standard)(?: here)? (?:is|was),
    ^(?:we're|we are) (?:going with|sticking (?:with|to)|standardi[sz]ing on) … (?:for|because|over|as|not),
    ^we (?:only )?(?:use|\\w+ with) … (?:not|never|instead of|rather than|here|everywhere),
    ^in (?:this|our) ${PROJECT},? we, ^we (?:don't|do not|only) use … in (?:this|our) ${PROJECT}`),
  reason:
    /(?<=\b(?:because(?! of)|since|cause|cuz|bc) ).+|\b(?:because of|otherwise|or else|so that)\b.+|(?<=[.,;—] ?|- )(?:it|they)\b.+/i,

  question: matchWords(`
    ^(?:what|what's|why|how|how's|who|who's|where's|wdyt|any (?:idea|reason|chance|thoughts))(?! we (?:do|use)),
    ^(?:which|where|when) (?:${WORD} ){0,2}(?:do|does|did|should|would|can) (?:i|we|you|it),
    ^(?:where|when|which) (?:is|are|does|do|one),
    ^(?:is|are|was|were|does|did|should|would|could|shall|isn't|aren't|doesn't|didn't|shouldn't|wouldn't) \\w+,
    ^(?:do|can|will|have|has|don't|can't) (?:i|we|you|u|they), ^(?:can|will|has) (?:it|this|that|the), or (?:not|what)$,
    ^(?:right|correct)$, i wonder, wondering, curious, remind me`),
  hearsay: matchWords(`
    what if, suppose, imagine, hypothetically, in theory, if we (?:ever|were|had), maybe, perhaps, probably, might, not sure,
    idk, i (?:think|guess|suspect|assume|thought|wish|read|heard), seems?, kidding, jk, (?:haven't|not) (?:yet )?decided,
    (?<!(?:i|we) )(?:says?|said|claims?|suggests?|recommends?|told me), according to, apparently,
    (?:my|our) (?:last|old|previous) (?:job|company|team)`),
  temporary: matchWords(`
    for now, (?:this|one) time, this once, (?<!as of |from |starting |(?:agreed|decided) )(?:today|this (?:morning|afternoon|week)),
    tonight, tomorrow, right now, at the moment, atm, for the (?:moment|time being|demo), yet$, never ?mind, todo(?=:),
    temporar(?:y|ily)(?! (?:files?|tables?|dir|folder|cred)\\w*), ^wip, (?:is|still|it's) (?:a )?wip, (?:is|still) in progress,
    work in progress(?! (?:prs?|pull|commits?|branch(?:es)?|limits?)\\b), until (?:i|we're done), throwaway, one.off,
    (?:for|in|on|during|finish|rest of) this (?:one|pr|task|ticket|branch|session|run|commit|change|fix|demo|chat|refactor|sprint),
    (?:i'm|i am|we're|we are) (?:currently|still|now|just) \\w+ing, currently (?:\\w+ing|broken|down|blocked), halfway through,
    (?:i'm|i am) (?:fixing|working on|debugging|refactoring|trying|testing|in the middle), next step is,
    by (?:mon|tues|wednes|thurs|fri)day(?! (?:each|every))`),
  task: matchWords(`
    ${START}(?:let's )?${CHANGE}${NOT_A_SUBJECT}(?! … instead), ^i (?:need|want|would like) (?!(?:you|us) to (?:always|never)),
    (?:can|could) (?:you|u), ^(?:and )?(?:now|go ahead|continue|carry on), (?<!that's )why, find out, figure out`),
  pointer: matchWords(`
    ^(?:it|they|that|this|these|those|them)(?:'s|'re)?(?! (?:${PROJECT}|(?:was |has been )?decided)),
    ^(?:(?!(?:and|or|but|if|when|before|after|until|unless|without|that|which|is|are)\\b)[\\w',-]{1,20} ){1,5}(?:it|them|this|that|these|those)(?=$|,| (?:again|(?:that|this) way|like)| (?:with|in|on|to|for|from) [^,]+$),
    (?:this|that) (?:one|file|line|function|test|button|page|way), (?:like|do) (?:this|that), line \\d+, above, below, option \\w`),
  handover: matchWords(`
    (?:summari[sz]e|translate|proofread|rewrite|reword|read|review|reply to|answer|explain|think of|here's|here is|got) …(?:e-?mail|message|article|post|text|letter|readme|docs?|document|prompt|review|feedback|comment|reply|ticket|notes),
    (?:summari[sz]e|translate|proofread|reword) (?:this|the following)`),

  order: matchWords(`
    ${START}(?:don't|do not|let's|only use|${ACTION}${NOT_A_SUBJECT}), must, should, ^no \\w+ (?:in|on|without),
    we (?:don't |do not |only )?${ACTION}`),
  procedure: matchWords("^to \\w+\\b… (?:run|use|call|first), (?:process|procedure|steps?) (?:is|are)(?=:| to)"),
  lesson: matchWords(
    "turn(?:s|ed) out, root cause, caused by, (?:fail|break|broke|crash|flak)\\w* (?:…)?(?:because|unless)",
  ),

  system: matchWords(`
    prod(?:uction)?, staging, sandbox, ci, pipelines?, db, databases?, replicas?, schemas?, migrations?, tables?,
    columns?, apis?, endpoints?, services?, svc, gateway, proxy, queues?, workers?, cron, jobs?, cache, cdn,
    buckets?, clusters?, servers?, backend, frontend, clients?, sdk, repo, monorepo, branch(?:es)?, main, deploys?,
    releases?, builds?, configs?, secrets?, tokens?, auth\\w*, sessions?, flags?, webhooks?, logs, metrics,
    timestamps?, ids?, env\\w*, tests, packages?, modules?, team, vendor, customers?, tenants?, users, backups?,
    infra\\w*, firmware, devices?, events, amounts?, prices, dates, assets, images, system, app, lambda, docker,
    kubernetes, k8s, containers?, redis, postgres, mysql, kafka, s3, terraform, orders, invoices, payments?, billing,
    data, library, code, folder, director(?:y|ies), scripts?, hooks?, types, styles, strings, routes?, models?,
    mobile, web, sso, access, contracts?, index, linter, lockfile, provider, runners?, agents, warehouse, cli, vpn,
    region, buttons?, icons?, header, footer, modal, rows?, labels?, page, cards?, menu,
    sidebar, form, links?, chart, font, border`),
  craft: matchWords(`
    commits?, prs?, pull requests?, branch(?:es)?, merg(?:e|ing), rebase, push(?:ing)?, git, tests?, testing,
    lint\\w*, format\\w*, indent\\w*, tabs, spaces, quotes, semicolons?, comments?, docstrings?, docs, changelog,
    nam(?:es?|ing), imports?, exports?, types?, type hints, functions?, variables?, errors?, exceptions?,
    log(?:s|ging)?, dependenc(?:y|ies), deps, packages?, librar(?:y|ies), versions?, secrets?, timestamps?,
    code(?:base)?, repo(?:sitory)?, project, files?, reviews?, everywhere, (?:use|prefer|run|write) ${WORD}, tags?`),
  narrow: matchWords(`
    (?:in|for|inside|under|on|to|from|with|of) (?:the|every|each|any|all|our) (?!whole|entire)(?:${WORD} ){1,2}(?:module|service|table|endpoint|request|page|component|package|folder|class|job|worker|screen|handler|api|client|flow|script)s?,
    (?:when|whenever|if) (?:you |we )?(?:call|touch|edit|chang|us|quer)\\w+ the,
    the (?:${WORD} ){1,2}(?:module|service|table|endpoint|page|worker|api)`),

  privateLife: matchWords(`
    (?:my|his|her) (?:\\w+ )?(?:${RELATIVE}(?:'s)?(?! (?:process|component|class|node|element|branch|api|table|command))|${OWN_AFFAIR}(?! (?:script|code|time|field|column|table))),
    my ${DOUBLE_MEANING}${NO_NOUN}(?:'s)?, (?:the|our) (?:kids|baby|wife|son|daughter), i have (?:an? |two |three )?(?:${RELATIVE}|children),
    (?:my|his|her) (?:\\w+ )?(?:diagnosis|illness|disability|treatment|appointment|mental|sexuality|immigration|church),
    (?:i'm|i am|i've been|i feel|i was|i got|he's|she's) (?:\\w+ )?${CONDITION}, (?:i'm|i am) \\d\\d(?![%.]\\w?),
    (?:is|am|off|out) sick, (?:is|am|i'm) on (?:\\w+ )?leave, burn(?:ed|t)?.?out, broke up, passed away, school run, underpaid,
    (?:i'm|i am|i was|i|he|she) (?:being|getting|got) fired, on a pip, interviewing, is (?:quitting|leaving the company|being let go),
    between (?:us|you and me), off the record, don't tell, keep (?:this|it) (?:quiet|to yourself), confidentially,
    i (?:live|moved to|voted|pray|earn|suffer|grew up|was born|don't drink), i make \\S?\\d+k, (?:can't|cannot) (?:sleep|concentrate),
    (?<!(?:patient|user|member|employee)s? )(?:has|had|battling) (?:cancer|surgery|an? (?:baby|miscarriage|breakdown)), had a stroke${NO_NOUN},
    (?:is|are|he's|she's) (?:so |such )?(?:an? )?(?:idiot|incompetent|jerk|toxic|clueless|rude|bully|creep), (?:he|she)(?:'s| is) lazy,
    micromanag\\w+, takes? (?:the )?credit, on my nerves, hates? (?:me|him|her), side (?:gig|hustle), came out as, passed over for`),
  lifeTopic: matchWords(`
    adhd, autis\\w+, dyslexi\\w+, bipolar, depress(?:ed|ion), anxiety, panic attacks?, ptsd, ocd, therap(?:y|ist),
    migraines?, insomnia, diabet\\w+, cancer, chemo\\w*, surgery, chronic\\w*, diagnosed with, allergic, pregnan\\w+,
    ivf, miscarriage, rehab, sober, arthritis, asthma, epilep\\w+, rsi, carpal tunnel,
    (?:in|to|at) (?:the )?hospital, (?:maternity|paternity|parental|sick|medical) leave, divorc\\w+, funeral,
    custody, daycare, mortgage, in debt, laid off, job (?:hunt\\w*|offer|search), resign\\w*, ramadan, shabbat,
    church, mosque, newborn, a raise, on leave, bereave\\w+, medications?, antidepressants?, hearing aids?,
    wheelchair, recruiter, green card, dialysis, tumou?r, tinnitus, covid, concussion, dementia,
    alzheimer\\w*, hiv, crohn\\w*, menopause, injur(?:y|ed), physio\\w*, psychiatr\\w+, counsell?ing, mental health,
    addiction, alcoholi\\w+, gambling, eating disorder, disabilit(?:y|ies), hospice, carer, caregiver, childcare,
    wedding, honeymoon, (?:student|payday) loans?, bankrupt\\w*, evict\\w+, salary, severance, work (?:permit|visa),
    visa (?:renewal|status|expires|application|sponsor\\w*), h-?1b, asylum, deport\\w+, lawsuit, in court, probation,
    parole, criminal record, dui, synagogue, prayers?, jummah, sabbath, atheist, religio\\w+, democrats?,
    republicans?, (?:trade|labou?r) union, unioni[sz]\\w+, lesbian, bisexual, non.?binary, transgender,
    harass\\w+`),
  product: matchWords(`
    tables?, columns?, fields?, enum, schema, endpoints?, forms?, modules?, records?, service, (?:the|a) \\w+ job,
    patients, employees, users, customers, members, applicants, claims, is (?:computed|calculated|stored|encrypted)`),
  taste: matchWords(`
    i(?:'d| would)? (?:really |personally |much |generally |usually )?(?:prefer|rather|hate|dislike|can't stand),
    i (?:really |don't )?(?:like|love) (?!it\\b|that|this|the\\b)\\w+, personally,
    my (?:own )?(?:preference|taste|timezone|editor|name is|pronouns|native language), call me,
    (?:i'm|i am) ${BACKGROUND}, i (?:usually|normally|only|mostly) (?:work|use|code),
    i (?:work (?:from|nights|part|remote)|don't work|use),
    (?:always|never|${FROM_NOW}) …(?:${ANSWER} (?:…)?(?:me|in ${TONGUE})|(?:answers|replies|explanations)),
    (?:i'm|i am|i'll be|he's|she's) (?:off|out|away|offline|unavailable|on (?:vacation|holiday)),
    (?:replying|talking|responding|explaining|speak|talk) to me,
    (?:your|the) (?:answers|replies|responses|explanations) (?:short|terse|brief|concise), apologi[sz]\\w+,
    just for me, (?:on|for) my (?:own )?(?:machine|laptop|setup) i, i learn`),
  individual: matchWords(`
    i, i'm, i've, i'd, me, my, myself, mine, he, she, he's, she's, his, her, him, colleague, co-?worker, teammate,
    boss`),
  workingSelf: matchWords(`
    i(?:'d|'ve| have)? (?:really |just )?(?:want|need|like (?:you|us)|would like|don't want|said|told you|mean|checked|added|changed|expect),
    (?:show|give|help) me`),
};
