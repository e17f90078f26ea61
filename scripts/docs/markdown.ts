export const code = (text: string) => `\`${text}\``;

export const link = (text: string, page: string | undefined) => (page ? `[${text}](${page})` : text);

export function table(headings: string[], rows: string[][]): string {
  const line = (cells: string[]) =>
    `|${cells.map((cell) => (cell ? ` ${cell.replaceAll("|", "\\|")} ` : " ")).join("|")}|`;
  return [headings, headings.map(() => "---"), ...rows].map(line).join("\n");
}

export function page(title: string, source: string, ...parts: string[]): string {
  const note = `<!-- Written by \`npm run docs\` from ${source}. -->`;
  return `${[`# ${title}`, note, ...parts].join("\n\n")}\n`;
}
