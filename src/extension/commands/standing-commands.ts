import * as vscode from "vscode";
import * as z from "zod/mini";
import type { Commands } from "./register";

const aboutFile = z.object({ path: z.string() });

export function standingCommands(): Commands {
  return {
    "overseer.openFile": (argument) =>
      vscode.commands.executeCommand("vscode.open", vscode.Uri.file(aboutFile.parse(argument).path)),
  };
}
