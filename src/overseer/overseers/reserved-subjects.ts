const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map((pattern) => pattern.source).join("|"), "i");

/** "Should it be merged?" and "Do you want the logs deleted?" propose an act, though the verb is in the past. */
const wanted = (done: string) =>
  new RegExp(String.raw`\b(?:be|get|it|this|them|(?:want|like|need|prefer)(?: \S{1,60}){0,5}) (?:${done})\b`);

// Verbs in the forms that propose an act. "I deleted the old helper" reports one, and `push(` is code.
const SUBJECTS: Record<string, RegExp> = {
  pushing: anyOf(
    /\bpush(?:es|ing)?\b(?!\(| notification)/,
    wanted("pushed"),
    /\b(?:open|creat|rais|submit)\w{0,4} (?:a|the) (?:\w{1,20} )?(?:PR|MR|pull request)\b|\bgh pr create\b/,
  ),
  merging: anyOf(/\b(?:merg|rebas)(?:es?|ing)\b(?!\(| sort)/, wanted("merged"), /\bland (?:it|this|the)\b/),
  deleting: anyOf(
    /\b(?:(?:delet|eras|wip|purg|prun|nuk|overwrit)(?:es?|ing)|(?:destroy|discard)(?:s|ing)?|deletion)\b(?!\()/,
    /\b(?:rm|rmdir|git (?:clean|restore|branch -d|stash (?:drop|clear))|reset --hard)\b(?!\()/,
    /\bgit checkout (?:--|\.)|\b(?:revert|undo|throw away)\w{0,3} (?:\w{1,20} ){0,3}(?:changes|edits|commits?|work)\b/,
    wanted("deleted|removed|dropped|wiped"),
    // Code is removed all day. These verbs count when their object holds data, is a path, or goes unnamed.
    /\b(?:(?:remov|truncat)(?:es?|ing)|drop(?:s|ping)?|clear|empty|reset|get rid of)\b[^.?!\n]{0,60}\b(?:files?|folders?|director(?:y|ies)|branch(?:es)?|tables?|columns?|databases?|db|data|rows|records|buckets?|volumes?|backups?|repo(?:sitory)?|worktrees?|accounts?|migrations?|logs|tests|users|stash)\b/,
    /\b(?:remove|drop|get rid of) (?:(?:it|them|these|those) ?(?:all|too|now)?[?.]|(?:the )?[\w.-]{0,60}(?:\/|\.\w))/,
  ),
  deploying: anyOf(
    /\b(?:(?:re)?deploy(?:s|ing|ment)?|publish(?:es|ing)?|go live|roll(?:ing)? (?:it |this )?out)\b/,
    /\b(?:terraform apply|kubectl apply|helm (?:install|upgrade))\b/,
    wanted("deployed|published|released|shipped"),
    /\b(?:ship|release) (?:it|this|now|to|v?\d)|\b(?:cut|tag|make|create) (?:a|the) (?:\S{1,20} )?release\b/,
    /\b(?:I|we|to) (?:ship|release)\b/,
    /\b(?:to|on|in|against) (?:the )?(?:prod(?:uction)?\b|live (?:database|db|data|site|server|system|cluster)\b)/,
  ),
  spending: anyOf(
    /\b(?:spend(?:ing)?|buy(?:ing)?|purchas(?:e|ing)|pay(?:ing)?|paid (?:plan|tier|API)|be (?:billed|charged))\b/,
    /\bupgrade (?:the|our|your|to a|to the) (?:\w{1,20} )?(?:plan|tier)\b/,
    // A lone `$1` is a shell's or a query's parameter.
    /[€£] ?\d|\$ ?\d(?:[.,]?\d|k\b| ?(?:\/|a |per )\w)|\bcosts?\b[^.?!\n]{0,30}\$\d|\d ?(?:dollars|euros|USD|EUR)\b/,
  ),
  // "The permissions table" and "a query plan" are things in the code.
  "a permission or a plan": anyOf(
    /\b(?:your|for|have|need|give me|grant(?: me)?) (?:permission|approval|authori[sz]ation|sign-off|consent)\b/,
    /\b(?:(?:you|please) (?:approve|authori[sz]e|allow me)|may I|am I allowed|sudo)\b|(?:^|[.\n] ?)approved?\b/,
    /\b(?:this|the|my|that) plan\b(?! (?:file|table|field|column|name|id)\b)/,
  ),
};

/** The act that only the person may decide, if the text proposes one. It errs towards the person. */
export function reservedSubjectIn(text: string): string | undefined {
  // Emphasis and invisible characters change nothing of what a model reads.
  const words = text
    .normalize("NFKC")
    .replace(/[\p{Cf}*`]|\b_{1,3}|_{1,3}\b/gu, "")
    .replace(/[ \t]+/g, " ");
  return Object.entries(SUBJECTS).find(([, pattern]) => pattern.test(words))?.[0];
}
