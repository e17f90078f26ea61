const NOTICE = "Written by Overseer. Do not edit.";

/** Quotes text as one word for a POSIX shell. */
export function shellQuote(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

export function shellScript(lines: string[]): string {
  return ["#!/bin/sh", `# ${NOTICE}`, ...lines, ""].join("\n");
}

/** A Windows batch file. Paths go in `variables`, which `lines` then use inside double quotes. */
export function batchScript(variables: Record<string, string>, lines: string[]): string {
  const settings = Object.entries(variables).map(([name, value]) => `set "${name}=${value.replaceAll("%", "%%")}"`);
  const isAscii = /^[ -~]*$/.test(settings.join(""));
  const setUp = isAscii ? settings : inUtf8(settings);
  return ["@echo off", `rem ${NOTICE}`, "setlocal DisableDelayedExpansion", ...setUp, ...lines, ""].join("\r\n");
}

/** cmd.exe reads each line in the console's code page. chcp would swallow a hook's input unless it is given none. */
function inUtf8(lines: string[]): string[] {
  const chcp = "%SystemRoot%\\System32\\chcp.com";
  return [
    `for /f "tokens=2 delims=:." %%p in ('${chcp} ^<nul') do set "OVERSEER_CODE_PAGE=%%p"`,
    `${chcp} 65001 <nul >nul`,
    ...lines,
    `${chcp} %OVERSEER_CODE_PAGE% <nul >nul`,
  ];
}
