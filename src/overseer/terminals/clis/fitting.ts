import { digest } from "../../base/ids";
import { LIMITS } from "../../base/limits";
import { clipMiddle } from "../../base/text";
import type { RawTerminalEvent, RawTerminalReport } from "../events";

// The host keeps only a line's start, so this leaves it enough to recognise a secret there.
const LINE_LENGTH = 1500;

const line = (text: string) => clipMiddle(text, LINE_LENGTH);
const isTime = (at: number | undefined): at is number => at !== undefined && at >= 0 && at <= LIMITS.latestTime;
const asId = (text: string) => (text && text.length <= LIMITS.name ? text : digest(text));

/** Brings whatever a CLI said within the host's limits. A refused report would be a dialog that the person never sees. */
export function fitted({ at, model, conversation, event, ...rest }: RawTerminalReport): RawTerminalReport {
  return {
    ...rest,
    at: isTime(at) ? at : Date.now(),
    model: model && line(model),
    conversation: conversation ? asId(conversation) : undefined,
    event: fittedWords({
      ...event,
      ...("thread" in event && event.thread && { thread: asId(event.thread) }),
      ...("call" in event && { call: asId(event.call) }),
    }),
  };
}

function fittedWords(event: RawTerminalEvent): RawTerminalEvent {
  if (event.type === "failed") return { ...event, resetsAt: isTime(event.resetsAt) ? event.resetsAt : undefined };
  if (event.type === "approval-shown") return { ...event, title: line(event.title) };
  if (event.type !== "questions-shown") return event;
  const shown = event.questions.slice(0, LIMITS.options).map((each, _index, all) => ({
    ...each,
    title: line(each.title),
    body: clipMiddle(each.body, Math.floor(LIMITS.capturedText / all.length)),
    options: each.options.map(line),
  }));
  if (shown.length > 0 && shown.length === event.questions.length) return { ...event, questions: shown };
  // An answer to some of them could not be carried in.
  const unread = { title: "It asks something in its terminal.", body: "", options: [], multiple: false };
  return { ...event, questions: shown.length > 0 ? shown : [unread], onlyInTerminal: "unsafe" };
}
