import type { ComponentChildren } from "preact";
import { Icon, type IconProps } from "./icon";

/** A short label, such as a state. Only its icon is coloured, since no theme promises that coloured text can be read. */
export function Pill({
  icon,
  color,
  title,
  children,
}: Partial<IconProps> & { title?: string; children: ComponentChildren }) {
  return (
    <span class="pill" title={title}>
      {icon && <Icon icon={icon} color={color} />}
      {children}
    </span>
  );
}
