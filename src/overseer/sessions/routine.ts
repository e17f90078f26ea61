import { questionIn } from "./question-wording";

const MARK = /^\s*\[routine\]:?\s*/i;

export function withoutRoutineMark(reply: string): string {
  return reply.replace(MARK, "") || reply;
}

/** An agent opens a reply with `[routine]` to keep it out of the way. The mark counts for nothing on a question. */
export function isRoutine(reply: string): boolean {
  return MARK.test(reply) && !/[?？؟]/.test(reply) && !questionIn(withoutRoutineMark(reply));
}
