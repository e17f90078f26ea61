import { type ComponentChildren, createContext } from "preact";
import { useContext, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Opening } from "../../extension/panels/opening";

const Arrived = createContext<{ opening?: Opening | undefined }>({});

/** Offers it only to what is drawn as it arrives. For anything that is drawn later it would be old. */
export function WithOpening({ opening, children }: { opening: Opening | undefined; children: ComponentChildren }) {
  const offer = useMemo(() => ({ opening }), [opening]);
  useLayoutEffect(() => {
    offer.opening = undefined;
  }, [offer]);
  return <Arrived.Provider value={offer}>{children}</Arrived.Provider>;
}

/** What the extension fetched while the page loaded, to show until the page's own calls are answered. */
export function useOpening(): Opening | undefined {
  const kept = useRef<Opening | undefined>(undefined);
  const { opening } = useContext(Arrived);
  kept.current ??= opening;
  return kept.current;
}
