import { messageOf } from "../../backend/client";
import { type CalendarEntry, commands, type Placing, type Ref, type Window } from "../../bindings";
import { useLatest } from "../../lib/useLatest";
import layout from "../../parts/Form.module.css";
import { DAYS } from "./clock";
import { FOLLOWING } from "./queries";
import { useGestures } from "./useGestures";
import { WeekGrid } from "./WeekGrid";

type Props = {
  resource: Ref;
  /** As its draft has it. */
  window: Window | null;
  /** Runs an edit of the draft, in its turn among the form's own. */
  edit: (job: () => Promise<Placing>) => Promise<Placing>;
};

function localTimes({ pieces, handle }: CalendarEntry) {
  const opening = pieces.filter(({ opens }) => opens);
  const times = opening.map(({ day, local }) => (handle?.daily ? local : `${DAYS[day]} ${local}`));
  return [...new Set(times)].join(", ");
}

/** The calendar's grid, with one draft's window alone on it. */
export function DraftWeek({ resource, window, edit }: Props) {
  const view = { query: "", resources: [resource], zone: null, date: null };
  const { answer: week, error } = useLatest(
    ["calendar", "draft"],
    { view, window },
    (asked) => commands.calendarWeek(asked.view),
    FOLLOWING,
  );
  const daily = window?.repeats === "daily";
  const gestures = useGestures({
    view,
    commit: (gesture) => edit(() => commands.commitGesture(view, gesture)),
    draws: (sketch) => ({ type: "create", resources: [resource], daily, ...sketch }),
  });
  if (!week) return error && <p className={layout.help}>{messageOf(error)}</p>;

  const entries = week.entries.filter(({ kind }) => kind === "window");
  const times = entries.map(localTimes).join(", ");
  return (
    <>
      <WeekGrid frame={week.frame} entries={entries} gestures={gestures} />
      <p className={layout.help}>
        {times ? `Your time: ${times} (${week.frame.zone})` : "Drag on the grid to set a window."}
        {entries.some(({ troubled }) => troubled) && ". It is amber as Calendar lists a problem."}
      </p>
    </>
  );
}
