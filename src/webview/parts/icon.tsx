import "./parts.css";
import type { Look } from "../../extension/looks";

export type IconProps = Omit<Look, "label">;

export const MUTED = "descriptionForeground";

/** A codicon, named and coloured as in the editor's own API. It is decoration: words beside it say the same. */
export function Icon({ icon, color }: IconProps) {
  const style = color ? { color: `var(--vscode-${color.replaceAll(".", "-")})` } : undefined;
  return <span class={`codicon codicon-${icon.replace("~", " codicon-modifier-")}`} style={style} aria-hidden="true" />;
}
