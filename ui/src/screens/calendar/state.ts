// What the user has set up on the calendar. It outlives the screen, so Review returns to it.

import { create } from "zustand";
import { toastFailure } from "../../backend/client";
import {
  type CalendarName,
  type ChangeWindow,
  commands,
  type Freeze,
  type Ref,
  type WindowSuccessor,
} from "../../bindings";
import type { Sketch } from "../../domain/week/useGestures";
import { go } from "../../navigation";

export type CalendarDialog =
  | { type: "window"; sketch?: Sketch; groups?: CalendarName[] }
  /** With no resources, of all that are in view. */
  | { type: "stagger"; resources?: Ref[] }
  | { type: "changeWindow"; saved?: ChangeWindow }
  | { type: "freeze" | "protect"; saved?: Freeze }
  | { type: "successors"; successors: WindowSuccessor[]; why: string[] }
  | { type: "date" }
  | { type: "workingHours" }
  | { type: "export" };

export type Layout = "blocks" | "lanes";
type SideTab = "problems" | "upcoming" | "schedule";

type Visit = {
  query: string;
  resources: Ref[];
  /** Any day of the week on show; null follows today. */
  date: string | null;
  /** Null until the user chooses. */
  layout: Layout | null;
  tab: SideTab;
  /** The week has the room of the lists beside it. */
  widened: boolean;
  dialog: CalendarDialog | null;
  /** The entries of the problem under the pointer. */
  pointed: string[];
};

export const useCalendar = create<Visit>(() => ({
  query: "",
  resources: [],
  date: null,
  layout: null,
  tab: "problems",
  widened: false,
  dialog: null,
  pointed: [],
}));

export function forgetCalendar() {
  useCalendar.setState(useCalendar.getInitialState());
}

export function openDialog(dialog: CalendarDialog | null) {
  useCalendar.setState({ dialog });
}

export const closeDialog = () => openDialog(null);

/** From any screen. */
export function showCalendarDialog(dialog: CalendarDialog) {
  openDialog(dialog);
  go({ screen: "calendar" });
}

/** Opens the form of a group that is to take this one's place, with the new window. */
export function planReplacement({ group, edits }: WindowSuccessor) {
  commands.beginSuccessor(group, edits).then((successor) => {
    closeDialog();
    go({ screen: "form", group: successor, section: "maintenance" });
  }, toastFailure);
}
