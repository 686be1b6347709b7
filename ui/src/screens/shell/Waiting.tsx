import { Hourglass } from "lucide-react";
import { useEffect, useState } from "react";
import { EmptyState } from "../../parts";

const NOTICEABLE_MS = 400;

/** Shows nothing at first, so that a quick answer does not flicker. */
export function Waiting({ title }: { title: string }) {
  const [noticeable, setNoticeable] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setNoticeable(true), NOTICEABLE_MS);
    return () => clearTimeout(timer);
  }, []);
  return noticeable && <EmptyState icon={Hourglass} title={title} />;
}
