import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { History, Undo2 } from "lucide-react";
import { useState } from "react";
import { isFailure } from "../../backend/client";
import { live } from "../../backend/queries";
import { type ComparedLine, commands, type Side } from "../../bindings";
import { groupBy } from "../../lib/groupBy";
import { countOf } from "../../lib/numbers";
import { formatTime } from "../../lib/time";
import { review } from "../../navigation";
import { Button, EmptyState, Switch } from "../../parts";
import lists from "../lists/Lists.module.css";
import { Scroller } from "../lists/parts";
import { Unread } from "../lists/States";
import { CreateAgain } from "./CreateAgain";
import styles from "./History.module.css";

/** The settings of two groups, or of one at two times, side by side. */
export function GroupComparison({ left, right }: { left: Side; right: Side }) {
  const [all, setAll] = useState(false);
  const { data, error, refetch } = useQuery({
    queryKey: ["compare", left, right],
    queryFn: () => commands.compare(left, right),
    placeholderData: keepPreviousData,
    gcTime: 0,
    ...live("fleet"),
  });
  if (isFailure(error, "notFound")) {
    return (
      <EmptyState icon={History} title="It was not there at that time">
        {error.message}
      </EmptyState>
    );
  }
  if (error || !data) return <Unread what="The comparison" query={{ error, refetch }} />;

  const { lines, wayBack } = data;
  const differing = lines.filter(({ differs }) => differs);
  const alone = left.group === right.group && left.at === right.at;
  const sections = groupBy(all || differing.length === 0 ? lines : differing, (it) => it.section);
  const title = (name: string, { at }: Side) =>
    `${name}, ${at ? formatTime(at, "full", false) : "now"}`;
  return (
    <>
      <div className={styles.controls}>
        {alone ? (
          <span className={styles.quiet}>Pick another group or time to compare it with.</span>
        ) : (
          <strong role="status">
            {differing.length > 0 ? countOf(differing.length, "difference") : "No differences"}
          </strong>
        )}
        {differing.length > 0 && (
          <Switch checked={all} onChange={setAll}>
            Show what is the same
          </Switch>
        )}
        <div className={lists.actions}>
          {left.at && <CreateAgain source={left} name={data.left.name} />}
          {wayBack && (
            <Button
              size="small"
              icon={Undo2}
              onClick={() => review({ type: "prepared", drafts: [wayBack] })}
            >
              Review going back
            </Button>
          )}
        </div>
      </div>
      <Scroller>
        <table className={styles.table} aria-label="Comparison">
          <thead>
            <tr>
              <th style={{ width: 180 }}>Setting</th>
              <th>{title(data.left.name, left)}</th>
              {!alone && <th>{title(data.right.name, right)}</th>}
            </tr>
          </thead>
          {[...sections].map(([section, lines]) => (
            <Section key={section} title={section} lines={lines} alone={alone} />
          ))}
        </table>
      </Scroller>
    </>
  );
}

function Section({
  title,
  lines,
  alone,
}: {
  title: string;
  lines: ComparedLine[];
  alone: boolean;
}) {
  const cell = (text: string | null, isEntry: boolean) => (
    <td>{text && isEntry ? <code>{text}</code> : (text ?? "–")}</td>
  );
  return (
    <tbody>
      <tr>
        <th scope="rowgroup" colSpan={alone ? 2 : 3}>
          {title}
        </th>
      </tr>
      {lines.map(({ field, key, label, left, right, differs }) => (
        <tr key={`${field} ${key}`} data-differs={differs}>
          <th scope="row">{label}</th>
          {cell(left, key !== null)}
          {!alone && cell(right, key !== null)}
        </tr>
      ))}
    </tbody>
  );
}
