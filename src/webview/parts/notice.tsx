import type { ComponentChildren } from "preact";
import { Icon } from "./icon";

const ICON_COLORS = {
  info: "notificationsInfoIcon.foreground",
  warning: "notificationsWarningIcon.foreground",
  error: "notificationsErrorIcon.foreground",
};

interface NoticeProps {
  tone: keyof typeof ICON_COLORS;
  isBanner?: boolean;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function Notice({ tone, isBanner, actions, children }: NoticeProps) {
  return (
    <div class={isBanner ? "notice banner" : "notice"} data-tone={tone} role={tone === "error" ? "alert" : "status"}>
      <div class="notice-text">
        <Icon icon={tone} color={ICON_COLORS[tone]} />
        <div class="written">{children}</div>
      </div>
      {actions && <div class="row">{actions}</div>}
    </div>
  );
}

export function ErrorNotice({ error }: { error: string | undefined }) {
  return error ? <Notice tone="error">{error}</Notice> : null;
}
