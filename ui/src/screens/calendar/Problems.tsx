import { Bell, BellOff, Info, TriangleAlert } from "lucide-react";
import { useEffect } from "react";
import { toastFailure } from "../../backend/client";
import {
  commands,
  type WindowFix,
  type WindowProblem,
  type WindowProblemFilter,
  type WindowProblems,
} from "../../bindings";
import { refreshCalendar } from "../../domain/week/queries";
import { formatCount } from "../../lib/numbers";
import { review } from "../../navigation";
import { Button, IconButton, Select, StatusIcon } from "../../parts";
import { Unread } from "../lists/States";
import styles from "./Side.module.css";
import { openDialog, planReplacement, useCalendar } from "./state";

/** Up to so many are read at a glance, with no need to choose a kind. */
const FEW = 6;

function apply(fix: WindowFix) {
  switch (fix.type) {
    case "drafts":
      return review({ type: "prepared", drafts: fix.drafts });
    case "successor":
      return planReplacement(fix.successor);
    case "stagger":
      return openDialog({ type: "stagger", resources: fix.resources });
    case "protect":
      return openDialog({ type: "protect", saved: fix.freeze });
    case "keepRunning":
      return commands.putAway().catch(toastFailure);
  }
}

const point = (pointed: string[]) => useCalendar.setState({ pointed });

type Props = {
  found?: WindowProblems;
  error: unknown;
  refetch: () => unknown;
  filter: WindowProblemFilter;
  setFilter: (filter: WindowProblemFilter) => void;
};

export function Problems({ found, error, refetch, filter, setFilter }: Props) {
  if (error || !found) return <Unread what="The problems" query={{ error, refetch }} />;
  const { problems, kinds, open, dismissed } = found;
  const shown = filter.dismissed ? "dismissed" : (filter.kind ?? "all");
  const choices = [
    { value: "all", label: "All problems", count: open },
    ...kinds.map(({ kind, ...rest }) => ({ value: kind, ...rest })),
    { value: "dismissed", label: "Dismissed", count: dismissed },
  ] as const;
  const chosen = choices.find(({ value }) => value === shown);
  const unlisted = (chosen?.count ?? 0) - problems.length;
  return (
    <>
      {(open > FEW || dismissed > 0 || shown !== "all") && (
        <div className={styles.choice}>
          <Select
            aria-label="Show"
            value={chosen ? shown : null}
            options={choices.map(({ count, ...choice }) => ({
              ...choice,
              hint: formatCount(count),
            }))}
            onChange={(value) =>
              setFilter({
                ...filter,
                dismissed: value === "dismissed",
                kind: value === "all" || value === "dismissed" ? null : value,
              })
            }
          />
        </div>
      )}
      {problems.length === 0 && (
        <p className={styles.none}>
          {shown === "all" ? "No window in view has a problem." : "There are none of these."}
        </p>
      )}
      <ul aria-label="Problems">
        {problems.map((problem) => (
          <Problem key={problem.id} problem={problem} dismissed={filter.dismissed} />
        ))}
      </ul>
      {problems.length >= filter.limit && unlisted > 0 && (
        <div className={styles.choice}>
          <Button onClick={() => setFilter({ ...filter, limit: filter.limit * 2 })}>
            Show more of {formatCount(unlisted)}
          </Button>
        </div>
      )}
    </>
  );
}

function Problem({ problem, dismissed }: { problem: WindowProblem; dismissed: boolean }) {
  const { id, warning, title, subject, text, entries, fix, fixLabel } = problem;
  const toggle = () =>
    commands.dismissWindowProblems([id], !dismissed).then(refreshCalendar, toastFailure);
  useEffect(() => () => point([]), []);
  return (
    <li
      className={styles.card}
      onPointerEnter={() => point(entries)}
      onPointerLeave={() => point([])}
      onFocus={() => point(entries)}
      onBlur={() => point([])}
    >
      <StatusIcon tone={warning ? "attention" : "idle"} icon={warning ? TriangleAlert : Info} />
      <h3>{title}</h3>
      <small>{subject}</small>
      <p>{text}</p>
      <div className={styles.actions}>
        <Button size="small" onClick={() => apply(fix)}>
          {fixLabel}
        </Button>
      </div>
      <IconButton
        size="small"
        icon={dismissed ? Bell : BellOff}
        label={dismissed ? "Bring back" : "Dismiss"}
        onClick={toggle}
      />
    </li>
  );
}
