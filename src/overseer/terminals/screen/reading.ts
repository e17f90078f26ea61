import { type CliName, cliNamed } from "../clis/names";
import { isUsageLimit } from "../clis/payloads";
import { choicesIn, KEY_HINT } from "./dialogs";
import type { Frame } from "./frame";
import { readAnyProgram } from "./layouts/any-program";
import { claudeLayout } from "./layouts/claude";
import { codexLayout } from "./layouts/codex";
import { geminiLayout } from "./layouts/gemini";
import { openCodeLayout } from "./layouts/opencode";
import { withoutBorders } from "./rows";
import type { Layout, Sight } from "./sight";

const LAYOUTS: Record<CliName, Layout> = {
  claude: claudeLayout,
  codex: codexLayout,
  gemini: geminiLayout,
  opencode: openCodeLayout,
};
const LAST_ROWS = 12;
const NARROWEST = 40;

/** What a frame shows. `agent` is the program that draws it, if that is known. */
export function readScreen(frame: Frame, agent: string | null): Sight {
  const cli = cliNamed(agent);
  if (cli) return readAs(LAYOUTS[cli], frame);
  // It may be one of the four behind an alias, ssh or a container.
  const sights = Object.values(LAYOUTS).map((layout) => readAs(layout, frame));
  return sights.find(({ kind }) => kind === "ready" || kind === "working") ?? readAnyProgram(frame.rows);
}

/** What changes while work goes on. Spinners and clocks are left out, since they turn in a hung program too. */
export function progressIn({ rows }: Frame): string {
  return lettersOf(rows.filter((row) => !/esc (?:to )?(?:interrupt|cancel)/.test(row)).join("\n"));
}

/** Text without its spacing, its symbols and its clocks. */
export function lettersOf(text: string): string {
  return text.replace(/\b\d+(?:\.\d+)?[hms]\b|[^\p{L}\d]/gu, "");
}

function readAs(layout: Layout, frame: Frame): Sight {
  const rows = layout.tidy?.(frame.rows) ?? frame.rows;
  const whole = rows.join("\n");
  if (layout.menu?.test(whole)) return { kind: "menu" };
  const parts = layout.split({ ...frame, rows });
  if (!parts || parts.footer.some((row) => KEY_HINT.test(row))) return readWithoutBox(rows, frame.title);
  if (layout.signedOut?.test(whole)) return { kind: "dialog", state: "needs-sign-in", text: "It is not logged in." };
  const retried = layout.retried?.exec(parts.footer.join("\n"))?.[1]?.trim() ?? "";
  if (isUsageLimit(retried)) return { kind: "dialog", state: "limited", text: retried };

  const { history, draft } = parts;
  const width = Math.max(NARROWEST, ...rows.map((row) => row.length));
  const ending = { ...layout.ending(history, width), model: layout.model?.exec(parts.footer.join("\n"))?.[1] };
  if (!layout.isWorking(parts, frame.title)) return { kind: "ready", draft, history: history.join("\n"), ...ending };
  const recent = history.filter((row) => withoutBorders(row)).slice(-LAST_ROWS);
  return { kind: "working", isToolRunning: layout.runningTool.test(recent.join("\n")), ...ending };
}

function readWithoutBox(rows: string[], title: string): Sight {
  const choices = choicesIn(rows);
  if (choices?.kind === "dialog") return choices;
  const recent = rows.map(withoutBorders).filter(Boolean).slice(-LAST_ROWS);
  // A low terminal may have no room for the choices.
  if (title.includes("Action Required")) return { kind: "dialog", state: "asking", text: recent.join("\n") };
  return choices ?? { kind: recent.slice(-3).some((row) => KEY_HINT.test(row)) ? "menu" : "unknown" };
}

/** Equal for two sights that call for the same thing. */
export function gistOf(sight: Sight): string {
  if (sight.kind === "ready") return JSON.stringify([sight.draft, sight.said, sight.error]);
  return sight.kind === "dialog" ? `${sight.state} ${lettersOf(sight.text)}` : sight.kind;
}
