import type { Agreement, StateHolding } from "../../bindings";
import { Age } from "../../lib/Moment";
import { type Look, Status } from "../../parts";
import styles from "./Code.module.css";

export const AGREEMENTS: Record<Agreement, Look> = {
  drifted: { word: "Drifted", tone: "attention" },
  missing: { word: "Not in the fleet", tone: "idle" },
  agrees: { word: "Agrees", tone: "ready" },
};

export function AgreementStatus({ agreement }: { agreement: Agreement }) {
  const { word, tone } = AGREEMENTS[agreement];
  return <Status tone={tone}>{word}</Status>;
}

const shown = (value: string | null) => {
  if (value === null) return <span className={styles.muted}>None</span>;
  return <code>{value || '""'}</code>;
};

/** What a state and the cloud disagree on, and what could not be compared. */
export function DriftTable({ holding }: { holding: StateHolding }) {
  const { address, drifts, withheld, asOf, syncedAt } = holding;
  return (
    <>
      {drifts.length > 0 && syncedAt && (
        <div className={styles.measured}>
          <table className={styles.drifts} aria-label={`Drift of ${address}`}>
            <thead>
              <tr>
                <th scope="col">Setting</th>
                <th scope="col">
                  State, <Age since={asOf} /> old
                </th>
                <th scope="col">
                  Cloud, <Age since={syncedAt} /> old
                </th>
              </tr>
            </thead>
            <tbody>
              {drifts.map(({ attribute, key, label, state, cloud }) => (
                <tr key={`${attribute}/${key}`}>
                  <th scope="row">
                    {key === null ? label : `${label}: ${key}`} <code>{attribute}</code>
                  </th>
                  <td>{shown(state)}</td>
                  <td>{shown(cloud)}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
      {withheld.length > 0 && (
        <p className={styles.muted}>
          Marked as sensitive in the state, and so not compared: {withheld.join(", ")}.
        </p>
      )}
    </>
  );
}
