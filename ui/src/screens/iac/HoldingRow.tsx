import { useState } from "react";
import type { Ref, StateHolding } from "../../bindings";
import { AccountDot, ProviderMark } from "../../domain/AccountMarks";
import { go, showGroup } from "../../navigation";
import { Button } from "../../parts";
import styles from "./Code.module.css";
import { AgreementStatus, DriftTable } from "./DriftTable";
import { useGroupCode } from "./GroupCode";
import { Snippets } from "./Snippets";
import { shortAddress } from "./tools";

/** One resource of a state, with its drift under it. */
export function HoldingRow({ holding, withLink }: { holding: StateHolding; withLink: boolean }) {
  const { address, provider, kind, id, agreement, ref, name, account, linkName, successor } =
    holding;
  const open = (ref: Ref) =>
    kind === "group" ? showGroup(ref) : go({ screen: "presets", open: ref });
  return (
    <li className={styles.holding} aria-label={address}>
      <header>
        <ProviderMark provider={provider} />
        <code className={styles.address} title={address}>
          <bdi>{shortAddress(address)}</bdi>
        </code>
        <span className={styles.where}>{withLink && linkName}</span>
        {ref && account && (
          <span className={styles.group}>
            <AccountDot account={account} />
            <Button
              variant="link"
              size="small"
              tooltip={`${account} · ${name}`}
              onClick={() => open(ref)}
            >
              <span>{name}</span>
            </Button>
          </span>
        )}
        <AgreementStatus agreement={agreement} />
      </header>
      {successor && (
        <>
          <p className={styles.muted}>
            It was replaced. Follow the steps before your next apply, which would create it again.
          </p>
          <Remedy group={successor} what="the steps" />
        </>
      )}
      {agreement === "missing" && !successor && (
        <p className={styles.muted}>
          <code>{id}</code> was deleted, or is in an account or scope that is not synced.
        </p>
      )}
      <DriftTable holding={holding} />
      {ref && agreement === "drifted" && <Remedy group={ref} what="the code that keeps it" />}
    </li>
  );
}

/** The snippets that settle it, fetched when they are asked for. */
function Remedy({ group, what }: { group: Ref; what: string }) {
  const [wanted, setWanted] = useState(false);
  const { data, error } = useGroupCode(wanted ? group : undefined);
  return (
    <>
      <Button
        className={styles.remedy}
        variant="link"
        size="small"
        aria-expanded={wanted}
        onClick={() => setWanted(!wanted)}
      >
        {`${wanted ? "Hide" : "Show"} ${what}`}
      </Button>
      {error && <p role="alert">{error.message}</p>}
      {data && <Snippets snippets={data.snippets} />}
      {data?.snippets.length === 0 && (
        <p className={styles.muted}>The code needs no change. Refreshing the state is enough.</p>
      )}
    </>
  );
}
