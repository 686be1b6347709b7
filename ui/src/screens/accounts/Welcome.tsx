import { ScreenHeader } from "../../parts";

export function Welcome() {
  return <ScreenHeader title="Welcome" />;
}
