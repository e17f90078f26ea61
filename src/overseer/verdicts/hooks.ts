import type { Session } from "../sessions/session";

/** The CLIs whose hook can wait after a turn, without holding anything up, and then wake the agent. */
const CAN_WAIT = ["claude", "codex", "opencode"];

export const staysAfterTurn = ({ origin, cli }: Session) => origin === "terminal" && CAN_WAIT.includes(cli ?? "");
