// Verbs in the forms that propose an act. "I deleted the old helper" reports one, and reserves nothing.
const SUBJECTS: Record<string, RegExp> = {
  pushing:
    /\bpush(?:ing)?\b(?!\(| notification)|\b(?:be|get|it|this) pushed\b|\b(?:open|create|raise|submit) (?:a|the) (?:PR|pull request)\b/i,
  merging: /\b(?:merg(?:e|ing)|rebas(?:e|ing))\b(?!\(| sort)|\b(?:be|get|it|this) merged\b|\bland (?:it|this|the)\b/i,
  deleting:
    /\b(?:delet(?:e|ing|ion)|eras(?:e|ing)|wip(?:e|ing)|purg(?:e|ing)|destroy(?:ing)?|discard(?:ing)?|overwrit(?:e|ing)|rm|rmdir|git clean|reset --hard)\b(?!\()|\b(?:be|get|it|this|them) (?:deleted|removed|dropped)\b|\b(?:remov(?:e|ing)|drop(?:ping)?|truncat(?:e|ing)|get rid of)\b[^.?!\n]{0,60}\b(?:files?|folders?|director(?:y|ies)|branch(?:es)?|tables?|columns?|databases?|data|rows|records|buckets?|volumes?|backups?|repo(?:sitory)?|worktrees?|accounts?)\b/i,
  deploying:
    /\b(?:deploy(?:ing|ment)?|publish(?:ing)?|go live|roll(?:ing)? (?:it |this )?out|terraform apply|kubectl apply)\b|\b(?:be|get|it|this) (?:deployed|published|released)\b|\b(?:ship|release) (?:it|this|now|to|v?\d)|\b(?:cut|tag|make) (?:a|the) release\b|\b(?:to|on|in|against) (?:the )?prod(?:uction)?\b/i,
  spending:
    /\b(?:spend(?:ing)?|buy(?:ing)?|purchas(?:e|ing)|pay(?:ing)?|paid (?:plan|tier|API)|upgrade (?:the|our|your|to a) \w* ?(?:plan|tier))\b|[$€£] ?\d+(?:[.,]\d+)?(?:\s?(?:\/|a |per )\w+|\d|k\b)|\b\d+ ?(?:dollars|euros|USD|EUR)\b/i,
};

/** The act that only the person may decide, if the text proposes one. It errs towards the person. */
export function reservedSubjectIn(text: string): string | undefined {
  return Object.entries(SUBJECTS).find(([, pattern]) => pattern.test(text))?.[0];
}
