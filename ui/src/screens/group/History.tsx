import { useQuery } from "@tanstack/react-query";
import { messageOf } from "../../backend/client";
import { live } from "../../backend/queries";
import { commands, type Happened, type Ref } from "../../bindings";
import { ChangeValues } from "../../domain/ChangeValues";
import { Time } from "../../lib/Moment";
import { Banner } from "../../parts";
import styles from "./Group.module.css";

const HAPPENED: Record<Happened, string> = {
  appeared: "First seen",
  changed: "Changed",
  deleted: "Deleted",
};

export function History({ group }: { group: Ref }) {
  const { data: entries, error } = useQuery({
    queryKey: ["history", group],
    queryFn: () => commands.history(group),
    ...live("fleet"),
  });
  return (
    <section className={styles.section}>
      <small>Changes by anyone, dated when Nodeyard saw them.</small>
      {error && <Banner tone="failed">{messageOf(error)}</Banner>}
      {entries?.length === 0 && <p>None so far.</p>}
      <ol className={styles.entries} aria-label="History">
        {entries?.map(({ at, happened, changes }) => (
          <li key={`${at} ${happened}`}>
            <header>
              <h3>{HAPPENED[happened]}</h3>
              <small>
                <Time at={at} />
              </small>
            </header>
            <dl className={styles.details}>
              {changes.map((change) => (
                <div key={`${change.field} ${change.key}`}>
                  <dt>{change.label}</dt>
                  <dd>
                    <ChangeValues change={change} />
                  </dd>
                </div>
              ))}
            </dl>
          </li>
        ))}
      </ol>
    </section>
  );
}
