import type { ComponentChildren } from "preact";
import { Icon, type IconProps } from "../../parts/icon";

interface LinkProps extends IconProps {
  name: ComponentChildren;
  note: string;
  isCurrent: boolean;
  isUnread?: boolean;
  onPress(): void;
}

export function Link({ icon, color, name, note, isCurrent, isUnread, onPress }: LinkProps) {
  return (
    <button type="button" class="sidebar-link" aria-current={isCurrent} onClick={onPress}>
      <Icon icon={icon} color={color} />
      <span class="sidebar-name">{name}</span>{" "}
      {isUnread && <span class="sidebar-unread" role="img" aria-label="Unread" title="Unread" />}{" "}
      <span class="sidebar-note">{note}</span>
    </button>
  );
}
