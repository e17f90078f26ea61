import * as vscode from "vscode";
import { messageOf } from "../../overseer/base/errors";
import type { HostAccess } from "../host-access";
import { literal } from "../inert";
import { converse } from "./conversation";
import { summariseBoard, summariseInbox } from "./summaries";

/** `@overseer` in the editor's chat. It never calls the chat's own model. */
export function joinChat(host: HostAccess): vscode.Disposable {
  const participant = vscode.chat.createChatParticipant(
    "overseer.chat",
    async ({ command, prompt }, _history, stream, token) => {
      try {
        if (command === "inbox") await summariseInbox(host, stream);
        else if (command === "board") await summariseBoard(host, stream);
        else if (prompt.trim()) await converse(host, prompt, stream, token);
        else stream.markdown("Write a message for the overseer, or use `/inbox` or `/board`.");
        return {};
      } catch (error) {
        return { errorDetails: { message: literal(messageOf(error)) } };
      }
    },
  );
  participant.iconPath = new vscode.ThemeIcon("eye");
  return participant;
}
