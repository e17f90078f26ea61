import { foldersToPin, type Rule } from "./rules";

export const SANDBOX_EXEC = "/usr/bin/sandbox-exec";

const OPENING = [
  "(version 1)",
  "(allow default)",
  "(deny signal process-info*)",
  "(allow signal process-info* (target same-sandbox))",
  // Each of these has the system start a program, which would be outside the sandbox.
  "(deny lsopen appleevent-send job-creation)",
];

const VERDICTS: Record<Rule["access"], string> = {
  write: "allow file-read-data file-write*",
  read: "deny file-write*",
  // Its metadata stays readable, or no path through it could be resolved.
  none: "deny file-read-data file-write*",
};

/** Everything before the command. The last rule that matches decides. Paths are parameters, so none needs quoting. */
export function seatbeltArguments(rules: Rule[]): string[] {
  const lines = [
    ...rules.map(({ path, access }) => ({ path, verdict: VERDICTS[access], filter: "subpath" })),
    ...foldersToPin(rules).map((path) => ({ path, verdict: "deny file-write-unlink", filter: "literal" })),
  ];
  const profile = lines.map(({ verdict, filter }, index) => `(${verdict} (${filter} (param "PATH_${index}")))`);
  return [
    "-p",
    [...OPENING, ...profile].join("\n"),
    ...lines.map(({ path }, index) => `-DPATH_${index}=${path}`),
    "--",
  ];
}
