import { lookIn, pathOf } from "../backends/find-command";

export interface Notice {
  title: string;
  body: string;
}

export interface NotifierCommand {
  command: string;
  args: string[];
  input?: string;
}

// Neither script holds any of the text, which is an argument of one and the input of the other.
const APPLE_SCRIPT = ["on run argv", "display notification (item 3 of argv) with title (item 2 of argv)", "end run"];
const TOAST_SCRIPT = [
  "$ErrorActionPreference = 'Stop'",
  "$lines = [Text.Encoding]::UTF8.GetString([Convert]::FromBase64String([Console]::In.ReadToEnd())).Split([char]10)",
  "$manager = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]",
  "$toast = $manager::GetTemplateContent([Windows.UI.Notifications.ToastTemplateType]::ToastText02)",
  "0..1 | ForEach-Object { [void]$toast.GetElementsByTagName('text').Item($_).AppendChild($toast.CreateTextNode($lines[$_])) }",
  // Windows shows a toast only for an application that it knows.
  "$app = '{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\\WindowsPowerShell\\v1.0\\powershell.exe'",
  "$manager::CreateToastNotifier($app).Show([Windows.UI.Notifications.ToastNotification]::new($toast))",
].join("; ");

const MARKUP: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", "\\": "\\\\" };

/** How each program is given one line of title and one of body. */
const NOTIFIERS = {
  // It reads backslash escapes in the body, and the desktop then reads markup, with links and images.
  "notify-send": ({ title, body }: Notice) => ({
    args: ["--app-name=Overseer", "--", title, body.replace(/[&<>\\]/g, (mark) => MARKUP[mark] ?? "")],
  }),
  // The first word ends its options.
  osascript: ({ title, body }: Notice) => ({
    args: [...APPLE_SCRIPT.flatMap((line) => ["-e", line]), "overseer", title, body],
  }),
  // Base64 passes through any code page, and from WSL too.
  "powershell.exe": ({ title, body }: Notice) => ({
    args: ["-NoProfile", "-NonInteractive", "-Command", TOAST_SCRIPT],
    input: Buffer.from(`${title}\n${body}`).toString("base64"),
  }),
};

export function notifierName(platform: NodeJS.Platform, env: NodeJS.ProcessEnv): keyof typeof NOTIFIERS {
  if (platform === "win32" || env.WSL_DISTRO_NAME) return "powershell.exe";
  return platform === "darwin" ? "osascript" : "notify-send";
}

/** The command that shows a notice on this machine's desktop. Undefined where its program is missing, as on a server. */
export async function systemNotification(
  notice: Notice,
  platform: NodeJS.Platform,
  env: NodeJS.ProcessEnv,
): Promise<NotifierCommand | undefined> {
  const name = notifierName(platform, env);
  const command = await lookIn(pathOf(env), name);
  return command ? { command, ...NOTIFIERS[name](notice) } : undefined;
}
