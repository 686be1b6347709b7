import { ScreenHeader } from "../../parts";

export function AccountsScreen(_: { account?: string }) {
  return <ScreenHeader title="Accounts" />;
}
