import { call } from "../../link/bridge";
import { useResource } from "../../link/use-resource";
import { Notice } from "../../parts/notice";

const SHOWN = 3;

/** Stays for as long as sessions collide, even after their card is dismissed. */
export function Collisions() {
  const items = useResource(() => call("collisions.list", {}), ["collisions"]).value?.items ?? [];
  if (items.length === 0) return null;
  return (
    <Notice tone="warning">
      {items.slice(0, SHOWN).map(({ text }) => (
        <div key={text}>{text}</div>
      ))}
      {items.length > SHOWN && <div>{items.length - SHOWN} more pairs of sessions collide.</div>}
    </Notice>
  );
}
