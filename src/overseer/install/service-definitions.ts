export interface DaemonCommand {
  launcher: string;
  /** A service starts with a bare PATH, on which no agent CLI would be found. */
  searchPath: string;
}

const RESTART_DELAY_SECONDS = 5;

export function systemdUnit({ launcher, searchPath }: DaemonCommand): string {
  return `[Unit]
Description=Overseer daemon

[Service]
# Through sh, because systemd refuses a program whose path has a quote or a backslash in it.
ExecStart=/bin/sh ${systemdQuote(launcher).replaceAll("$", () => "$$")} daemon
Environment=${systemdQuote(`PATH=${searchPath}`)}
Restart=on-failure
RestartPreventExitStatus=2
RestartSec=${RESTART_DELAY_SECONDS}
# The daemon ends its agents itself, and their background jobs outlast a restart.
KillMode=process

[Install]
WantedBy=default.target
`;
}

function systemdQuote(text: string): string {
  const escaped = text
    .replace(/["\\]/g, "\\$&")
    .replace(/[^ -~\u0080-\uffff]/g, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, "0")}`);
  return `"${escaped.replaceAll("%", "%%")}"`;
}

/** launchd restarts after every exit code but 0, so this turns 2 into 0. It passes on launchd's request to stop. */
const LAUNCHD_WRAPPER = `trap 'kill $!; wait $!; exit 0' TERM; "$0" daemon & wait $!; code=$?; [ $code = 2 ] || exit $code`;

export function launchdAgent(label: string, { launcher, searchPath }: DaemonCommand): string {
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key>${plistString(label)}
  <key>ProgramArguments</key>
  <array>${["/bin/sh", "-c", LAUNCHD_WRAPPER, launcher].map(plistString).join("")}</array>
  <key>EnvironmentVariables</key><dict><key>PATH</key>${plistString(searchPath)}</dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>ThrottleInterval</key><integer>${RESTART_DELAY_SECONDS}</integer>
</dict>
</plist>
`;
}

function plistString(text: string): string {
  return `<string>${text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;")}</string>`;
}
