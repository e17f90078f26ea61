import { plainText } from "../overseer/base/text";

/** For notifications, where the editor makes `[a](command:b)` a link. */
export function withoutLinks(text: string): string {
  return plainText(text).replaceAll("](", "] (");
}

/** For quick picks and the status bar, where the editor draws `$(date)` as an icon. The joiner does not show. */
export function withoutIcons(text: string): string {
  return plainText(text).replaceAll("$(", "$\u2060(");
}

/** For a surface that does both. */
export const asText = (text: string) => withoutIcons(withoutLinks(text));

/** Markdown that reads as exactly this text. The editor's `appendText` leaves bare addresses as links, and stops lines wrapping. */
export function literal(text: string): string {
  return plainText(text)
    .replace(/[!-/:-@[-`{-~]/g, "\\$&")
    .replace(/^[ \t]+/gm, (indent) => "\u00a0".repeat(indent.length))
    .replace(/(?<!\n)\n(?!\n)/g, "  \n");
}
