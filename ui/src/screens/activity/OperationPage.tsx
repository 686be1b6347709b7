import { useQuery } from "@tanstack/react-query";
import { live, useGroup, useOperations } from "../../backend/queries";
import { commands, type Ref } from "../../bindings";
import { AccountMarks } from "../../domain/AccountMarks";
import { entryOfOperation } from "../../domain/activity";
import { Time } from "../../lib/Moment";
import { showGroup } from "../../navigation";
import { Button, crumbsOf, ScreenHeader } from "../../parts";
import { Unread } from "../lists/States";
import activity from "./Activity.module.css";
import { Lead, OperationId, Outcome } from "./Lead";
import styles from "./Run.module.css";
import { Timeline } from "./Timeline";

/** An operation that no run of ours started. It can only be watched. */
export function OperationPage({ group, id }: { group: Ref; id: string }) {
  const view = useOperations(group).data?.find(({ operation }) => operation.id === id);
  const shown = useGroup(group);
  const row = shown.isError ? undefined : shown.data?.row;
  const {
    data: timeline,
    error,
    refetch,
  } = useQuery({
    queryKey: ["operationTimeline", group, id],
    queryFn: () => commands.operationTimeline(group, id),
    ...live("runs"),
  });
  if (!view || !timeline) return <Unread what="The operation" query={{ error, refetch }} />;

  const { account, provider, name, operation, progress } = view;
  const { state, stalled, note } = entryOfOperation(view);
  const running = state === "running";
  const plain = running ? (progress ?? "Running in the cloud.") : `Done. ${progress ?? ""}`;
  return (
    <section className={activity.page} aria-label="Operation">
      <ScreenHeader
        marks={<AccountMarks account={account} provider={provider} />}
        crumbs={crumbsOf(account, row?.cluster, name)}
        title={operation.title}
      >
        <OperationId id={id} />
        {row && <Button onClick={() => showGroup(group)}>Open group</Button>}
      </ScreenHeader>
      <div className={styles.body}>
        <Lead
          headline={note ?? plain}
          outcome={<Outcome state={state} stalled={stalled} span={operation} />}
        >
          <p>
            Started {operation.author ? `by ${operation.author}` : "elsewhere"} on{" "}
            <Time at={operation.startedAt} />.{!operation.author && " The cloud names no author."}
          </p>
        </Lead>
        {timeline.seenAt || running ? (
          <Timeline timeline={timeline} group={group} live={running} since={operation.startedAt} />
        ) : (
          <p className={styles.outcome}>
            Nobody was watching while this ran, so it has no timeline.
          </p>
        )}
      </div>
    </section>
  );
}
