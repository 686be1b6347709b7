import { useAccount, useProviders } from "../backend/queries";
import type { Colour } from "../bindings";
import { CloudMark, ColourDot } from "../parts";

export const COLOURS: Record<Colour, string> = {
  violet: "#8b5cd6",
  teal: "#1899a3",
  pink: "#d2569c",
  bronze: "#9c8155",
  slate: "#7d8596",
  orange: "#dd7028",
};

export function AccountDot({ account }: { account: string }) {
  return <ColourDot colour={COLOURS[useAccount(account)?.account.settings.colour ?? "slate"]} />;
}

export function ProviderMark({ provider }: { provider: string }) {
  const info = useProviders().find(({ id }) => id === provider);
  return info ? <CloudMark letters={info.mark} name={info.label} /> : null;
}

/** What goes before an account's name in a header. */
export function AccountMarks({ account, provider }: { account: string; provider: string }) {
  return (
    <>
      <ProviderMark provider={provider} />
      <AccountDot account={account} />
    </>
  );
}
