import type { ComponentChildren } from "preact";
import { useContext } from "preact/hooks";
import { Button } from "../kit/controls";
import { IsConnected, type Resource } from "../link/use-resource";
import { Icon, MUTED } from "./icon";
import { Notice } from "./notice";

/** Shows a resource's value, and what stands in its way. */
export function Loaded<Value>(props: { resource: Resource<Value>; children(value: Value): ComponentChildren }) {
  const { value, error, retry } = props.resource;
  const isConnected = useContext(IsConnected);
  const tryAgain = (
    <Button look="secondary" onPress={retry}>
      Try again
    </Button>
  );
  return (
    <>
      {error && (
        <Notice tone="error" actions={tryAgain}>
          {error}
        </Notice>
      )}
      {value !== undefined && props.children(value)}
      {value === undefined && !error && (
        <p class="loading row muted">
          {isConnected && <Icon icon="loading~spin" />}
          {isConnected ? "Loading…" : "This will show when the host answers."}
        </p>
      )}
    </>
  );
}

export function Empty({ icon, title, children }: { icon: string; title: string; children: ComponentChildren }) {
  return (
    <div class="empty">
      <Icon icon={icon} color={MUTED} />
      <strong>{title}</strong>
      <p class="muted">{children}</p>
    </div>
  );
}

export function LoadMore({ onPress, label = "Load more" }: { onPress: (() => void) | undefined; label?: string }) {
  if (!onPress) return null;
  return (
    <div class="load-more">
      <Button look="secondary" onPress={onPress}>
        {label}
      </Button>
    </div>
  );
}
