import type { Card } from "./card";

type Classifiable = Pick<Card, "kind" | "topic" | "title"> & Partial<Pick<Card, "key" | "body">>;

// Only what is listed can be held, so a topic that is added later reaches the person until somebody decides otherwise.
const SCREENED_TOPICS = new Set(["alert", "task-failed"]);

/** `key` is matched against each word of the key, and `words` against the title and the body. */
const GRAVE_SUBJECTS: Record<string, { key: RegExp; words: RegExp }> = {
  "a permission or an approval": {
    key: /^(?:permissions?|approvals?|approve|consent|plan)$/,
    words: /\b(?:(?:needs?|awaits?|requires?|awaiting|waiting for) (?:your )?(?:permission|approval|sign-off))\b/,
  },
  "signing in": {
    key: /^(?:o?auth[nz]?|authentication|login|logout|signin|sso|2fa|mfa|tokens?|credentials?)$/,
    words:
      /\b(?:(?:sign|log)(?:ged|ed)?[ -]?(?:in|out)|authenticat\w+|unauthori[sz]ed|(?:token|session|key|certificate) (?:has )?expired)\b/,
  },
  spending: {
    key: /^(?:spend(?:ing)?|costs?|budgets?|billing|payments?|invoices?|quotas?|credits?)$/,
    words: /\b(?:spend(?:ing)?|overspen\w+|budget|billing|payment|invoice|quota|out of credits?)\b|[$€£] ?\d[\d.,]/,
  },
  security: {
    key: /^(?:sec|security|secrets?|vuln\w*|cve|ghsa|breach|leaks?|malware|passwords?)$/,
    words:
      /\b(?:security|vulnerab\w+|cve-\d+|ghsa-\w+|breach\w*|leak(?:ed|ing|s)?|malware|compromised|secrets?|credentials?|passwords?|api key)\b/,
  },
  "data loss": {
    key: /^(?:dataloss|loss|lost|corrupt\w*|backups?|deleted?|wiped?|disk)$/,
    words:
      /\b(?:data[ -]?loss|lost (?:data|work|changes|commits?)|(?:data|work|changes|commits?) (?:was|were|is|are) lost|corrupt\w*|deleted|wiped|overwr[io]t\w+|force[ -]push\w*|backups? (?:has )?failed|disk (?:is )?full|no space left|dropped (?:the )?(?:table|database))\b/,
  },
  "a message from a person": {
    key: /^(?:chat|teamchat|slack|teams|discord|sms|dm|e?mail|mentions?|messages?|call|comms)$/,
    words: /\b(?:(?:message|dm|e-?mail|call) from|mentioned you|replied to you|messaged you)\b/,
  },
  "something urgent": {
    key: /^(?:urgent|critical|emergency|page|pager|outage|incident|p0|sev[01])$/,
    words: /\b(?:urgent(?:ly)?|critical|emergency|outage|(?:prod|production) is down)\b/,
  },
};

function wordsOfKey(key: string): string[] {
  const words = readable(key.replace(/([a-z])([A-Z])/g, "$1 $2")).split(/[^a-z0-9]+/);
  // "sign-in" and "data_loss" are each one word.
  return words.flatMap((word, index) => [word, `${word}${words[index + 1] ?? ""}`]);
}

function readable(text: string): string {
  return text
    .normalize("NFKC")
    .replace(/[\p{Cf}*`]/gu, "")
    .replace(/[\s_]+/g, " ")
    .toLowerCase();
}

/** Words can only add a subject, so nothing that an agent writes makes its card easier to hide. */
export function graveSubjectOf({ key, title, body = "" }: Classifiable): string | undefined {
  const keyWords = wordsOfKey(key ?? "");
  const text = readable(`${title}\n${body}`);
  return Object.entries(GRAVE_SUBJECTS).find(
    ([, subject]) => keyWords.some((word) => subject.key.test(word)) || subject.words.test(text),
  )?.[0];
}

/** Whether no overseer may screen this card. */
export function isNeverHeld(card: Classifiable): boolean {
  return card.kind !== "alert" || !SCREENED_TOPICS.has(card.topic) || !card.key || graveSubjectOf(card) !== undefined;
}
