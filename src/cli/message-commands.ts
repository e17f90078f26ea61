import type { Command } from "commander";
import type { HostClient } from "../overseer/api/client";
import type { OutputOf } from "../overseer/api/operations";
import { collectPages } from "../overseer/api/paging";
import { OverseerError } from "../overseer/base/errors";
import { localTime } from "../overseer/base/times";
import { typedPath } from "../overseer/settings/typed-value";
import { withFreeText } from "./free-text";
import { history, type ListingOptions, rowsWanted, show } from "./listing";
import { indented, print } from "./output";

type Message = OutputOf<"agents.messages">["items"][number];

/** The other words are text even when they look like options, so the parser cannot find this one among them. */
function takeAttachments(words: string[]): { text: string; files: string[] } {
  const [text, files, rest] = [[], [], [...words]] as [string[], string[], string[]];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const [isOption, joined] = /^--attach(?:=(.*))?$/s.exec(word) ?? [];
    const file = isOption && (joined ?? rest.shift());
    if (isOption && !file) throw new OverseerError("invalid", "--attach: give the file's path after it.");
    if (file) files.push(file);
    else text.push(word);
  }
  return { text: text.join(" ").trim(), files };
}

function questionLines({ question }: Message): (string | false | null)[] {
  if (!question) return [];
  const { status, options, recommendation, answer, answeredBy, reason } = question;
  if (answer)
    return [`${answeredBy === "person" ? "You" : answeredBy} answered:${answer.includes("\n") ? "\n" : " "}${answer}`];
  if (status !== "open") return [status === "withdrawn" ? `Withdrawn: ${reason}` : "Dismissed."];
  return [...options.map((option, at) => `${at + 1}. ${option}`), recommendation && `Recommended: ${recommendation}`];
}

function printMessage(agent: string, message: Message): void {
  const { at, sender, peer, title, text, files, isQuiet, question, cardId } = message;
  const who =
    sender === "person" ? "you" : sender === "peer" ? `${peer} to ${agent}` : peer ? `${agent} to ${peer}` : agent;
  const mark =
    question?.status === "open" ? ` (open question ${question.number}, ${cardId})` : isQuiet ? " (routine)" : "";
  const lines = [title, text, ...questionLines(message), ...files.map((file) => `File: ${file}`)];
  print(`${localTime(at)}  ${who}${mark}\n${indented(lines.filter(Boolean).join("\n"))}`);
}

export function addMessageCommands(program: Command, client: HostClient): void {
  const attached: string[] = [];
  const sending = program
    .command("send <name> [text...]")
    .description("send an agent a message; a working agent answers at its next step, and then carries on")
    .option("--attach <file>", "copy this file into its folder (repeatable)", (file) => attached.push(file));
  withFreeText(sending, async (agent, words) => {
    const { text, files } = takeAttachments(words);
    const input = { agent, text: text || undefined, files: [...attached, ...files].map(typedPath) };
    const { name, state, detail } = await client.call("agents.send", input);
    const isRunning = state === "starting" || state === "idle" || state === "working";
    const saved = `Saved for ${name} (${state}), which gets it on its next turn.${detail ? ` ${detail}` : ""}`;
    print(isRunning ? `Sent to ${name}.` : saved);
  });

  history(program.command("messages <name>"))
    .description("show what you and an agent said to each other, with its questions, oldest first")
    .action(async (agent: string, options: ListingOptions) => {
      const fetchPage = (page: { after?: number }) => client.call("agents.messages", { agent, ...page });
      show((await collectPages(fetchPage, rowsWanted(options))).reverse(), options, "There are no messages.", (all) => {
        for (const message of all) printMessage(agent, message);
      });
    });
}
