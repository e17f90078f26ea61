import type { Access } from "../terminal-watcher";

/** Why a terminal's screen is not being read, in a few words and in full. */
export const WHY_UNREAD: Record<Access, { short: string; long: string }> = {
  unread: {
    short: "its screen is not being read",
    long: "Its screen is not being read. Watching it reads what it prints from now on.",
  },
  "at-prompt": { short: "in the background", long: "It runs in the background, where it has no screen to read." },
  "started-earlier": {
    short: "started before Overseer",
    long: "Its command was running before Overseer started in this window, and the editor gives no output of such a command. Quit it and start it again; most agents can resume their conversation.",
  },
  "no-integration": {
    short: "no shell integration",
    long: "Its terminal has no shell integration, without which the editor gives no output. Switch on terminal.integrated.shellIntegration.enabled, and open a new terminal with bash, zsh, fish or PowerShell.",
  },
  "no-shell": {
    short: "no shell integration",
    long: "Its terminal was started with a program in place of a shell, so it has no shell integration, without which the editor gives no output. Type the command in an ordinary terminal instead.",
  },
};

export const ONLY_GUESSED = "No hook has reported, so its state is guessed from its screen and no overseer answers it.";
