import { useLayoutEffect, useState } from "preact/hooks";

/** Whether the page has room for two panes. */
export function useIsWide(): boolean {
  const [query] = useState(() => matchMedia("(min-width: 940px)"));
  const [isWide, setIsWide] = useState(query.matches);
  useLayoutEffect(() => {
    query.onchange = () => setIsWide(query.matches);
    return () => {
      query.onchange = null;
    };
  }, []);
  return isWide;
}
