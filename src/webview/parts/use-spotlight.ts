import { useLayoutEffect, useRef } from "preact/hooks";

/** Scrolls to an element and gives it the keyboard, once for each new `occasion`. */
export function useSpotlight<Target extends HTMLElement>(occasion: object | undefined) {
  const target = useRef<Target>(null);
  useLayoutEffect(() => {
    if (!occasion) return;
    target.current?.focus({ preventScroll: true });
    target.current?.scrollIntoView({ block: "nearest" });
  }, [occasion]);
  return target;
}
