import { useEffect, useState } from "react";

/** The time of this render. While `ticking`, another render follows every two seconds. */
export function useNow(ticking: boolean) {
  const [, setTicks] = useState(0);
  useEffect(() => {
    if (!ticking) return;
    const timer = setInterval(() => setTicks((ticks) => ticks + 1), 2000);
    return () => clearInterval(timer);
  }, [ticking]);
  return Date.now();
}
