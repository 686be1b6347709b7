import { ScreenHeader } from "../../parts";

export function ActivityScreen(_: { run?: number }) {
  return <ScreenHeader title="Activity" />;
}
