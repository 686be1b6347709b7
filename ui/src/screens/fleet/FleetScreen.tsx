import { ScreenHeader } from "../../parts";

export function FleetScreen() {
  return <ScreenHeader title="Fleet" />;
}
