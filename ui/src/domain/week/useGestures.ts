// Turns drags and keys on a week into gestures. The engine says where each would land, and
// nothing is saved before the drop or Enter.

import { type KeyboardEvent, type PointerEvent, useEffect, useRef, useState } from "react";
import { toastFailure } from "../../backend/client";
import {
  type CalendarEntry,
  type CalendarView,
  commands,
  type Gesture,
  type Placing,
  type WeekPiece,
} from "../../bindings";
import { useKeys } from "../../lib/useKeys";
import { useLatest } from "../../lib/useLatest";
import { DAY } from "./clock";
import { followPointer, type Surface, surfaceOf } from "./pointer";
import { refreshCalendar } from "./queries";

/** One block on the grid. It stands for its whole occurrence. */
export type EntryPiece = { entry: CalendarEntry; piece: WeekPiece };
/** Hours that were drawn on empty space. */
export type Sketch = { day: number; minute: number; length: number };
type Edge = "start" | "end" | "both";

/** How far each edge of the held occurrences has gone. The first of them is in the hand. */
type Shift = { held: EntryPiece[]; start: number; end: number };
type Motion = { turn: number; surface: string; byKeys: boolean } & (Shift | { sketch: Sketch });

type Options = {
  view: CalendarView;
  commit: (gesture: Gesture) => Promise<Placing>;
  /** What a sketch does. Where it is not known whose window it is, `onSketch` asks. */
  draws?: (sketch: Sketch) => Gesture;
  onSketch?: (sketch: Sketch) => void;
};

export type Gestures = ReturnType<typeof useGestures>;

export const idOf = (entry: string, start: string | null) => `${entry} ${start}`;
const same = (a: EntryPiece) => (b: EntryPiece) =>
  a.entry.id === b.entry.id && (a.piece.start === b.piece.start || a.entry.handle?.daily);

export function gripsOf(held: EntryPiece[]) {
  return held.flatMap(({ entry: { handle }, piece: { start } }) =>
    handle ? { key: handle.key, start } : [],
  );
}

/** The minutes that an arrow stands for: a step along the hours, and a day across them. */
function minutesOf(key: string, { across }: Surface, step: number) {
  const [down, right] = across ? [DAY, step] : [step, DAY];
  return { ArrowUp: -down, ArrowDown: down, ArrowLeft: -right, ArrowRight: right }[key];
}

export function useGestures({ view, commit, draws, onSketch }: Options) {
  const [motion, setMotion] = useState<Motion | null>(null);
  const [selected, select] = useState<EntryPiece[]>([]);
  const [landed, setLanded] = useState<{ surface: string; placing: Placing } | null>(null);
  const turns = useRef(0);
  const saving = useRef(false);
  const release = useRef(() => {});

  function gestureOf(motion: Motion): Gesture | undefined {
    if ("sketch" in motion) return draws?.(motion.sketch);
    const { start, end } = motion;
    const grips = gripsOf(motion.held);
    return start === end
      ? { type: "move", grips, minutes: end }
      : { type: "resize", grips, start, end };
  }

  const gesture = motion && gestureOf(motion);
  const preview = useLatest(
    ["placing"],
    gesture ? { turn: motion.turn, view, gesture } : null,
    (asked) => commands.previewGesture(asked.view, asked.gesture),
  );

  async function perform(gesture: Gesture, surface?: string) {
    if (saving.current) return;
    saving.current = true;
    try {
      const placing = await commit(gesture);
      await refreshCalendar();
      if (surface !== undefined) setLanded({ surface, placing });
    } catch (error) {
      toastFailure(error);
    }
    saving.current = false;
    setMotion(null);
    select([]);
  }

  function drop(motion: Motion) {
    const gesture = gestureOf(motion);
    const still = "held" in motion && motion.start === 0 && motion.end === 0;
    if (gesture && !still) return void perform(gesture, motion.surface);
    setMotion(null);
    if ("sketch" in motion) onSketch?.(motion.sketch);
  }

  function cancel() {
    release.current();
    if (!saving.current) setMotion(null);
  }

  function drag(
    event: PointerEvent,
    along: (from: number, to: number) => Shift | { sketch: Sketch },
  ) {
    if (event.button !== 0 || saving.current) return;
    const surface = surfaceOf(event.currentTarget);
    const turn = ++turns.current;
    const at = (from: number, to: number) => ({
      turn,
      surface: surface.id,
      byKeys: false,
      ...along(from, to),
    });
    release.current = followPointer(event, surface, {
      move: (from, to) => setMotion(at(from, to)),
      drop: (from, to) => drop(at(from, to)),
      cancel,
    });
  }

  const isSelected = (it: EntryPiece) => selected.some(same(it));
  const without = (it: EntryPiece) => selected.filter((other) => !same(it)(other));
  const toggle = (it: EntryPiece) => select(isSelected(it) ? without(it) : [...selected, it]);
  /** One that is selected takes the others along. */
  const heldWith = (it: EntryPiece) => (isSelected(it) ? [it, ...without(it)] : [it]);

  function press(event: KeyboardEvent, it: EntryPiece) {
    const { handle } = it.entry;
    const surface = surfaceOf(event.currentTarget);
    const pending = motion?.byKeys && "held" in motion ? motion : null;
    const minutes = handle && minutesOf(event.key, surface, handle.step);
    if (saving.current || event.ctrlKey || event.metaKey || event.altKey) return;
    if (minutes) {
      if (event.shiftKey && Math.abs(minutes) === DAY) return;
      const from = pending ?? { turn: ++turns.current, held: heldWith(it), start: 0, end: 0 };
      const start = from.start + (event.shiftKey ? 0 : minutes);
      setMotion({ ...from, surface: surface.id, byKeys: true, start, end: from.end + minutes });
    } else if (pending && (event.key === "Enter" || event.key === " ")) drop(pending);
    else if (event.code === "KeyX") toggle(it);
    else if (event.key === "Delete" && handle?.removable && !motion) {
      perform({ type: "remove", grips: gripsOf(heldWith(it)) }, surface.id);
    } else return;
    event.preventDefault();
  }

  useKeys({ Escape: motion ? cancel : selected.length > 0 ? () => select([]) : undefined });
  useEffect(() => () => release.current(), []);

  // A window that has moved is drawn anew, and the focus follows it.
  useEffect(() => {
    const [first] = landed?.placing.windows ?? [];
    if (!landed || !first) return;
    const within = `[data-surface="${CSS.escape(landed.surface)}"]`;
    const find = (selector: string) => document.querySelector<HTMLElement>(`${within} ${selector}`);
    const exact = find(`[data-occurrence="${CSS.escape(idOf(first.id, first.start))}"]`);
    (exact ?? find(`[data-occurrence^="${CSS.escape(idOf(first.id, ""))}"]`))?.focus();
  }, [landed]);

  return {
    motion,
    placing: preview.asked?.turn === motion?.turn ? preview.answer : undefined,
    selected,
    select,
    isSelected,
    toggle,
    perform,
    cancel,
    press,

    grab(event: PointerEvent, it: EntryPiece, edge: Edge) {
      event.stopPropagation();
      if (!it.entry.handle) return;
      const { across } = surfaceOf(event.currentTarget);
      drag(event, (from, to) => {
        // An edge stays in its column, however the hand strays.
        const by = edge === "both" || across ? to - from : (to % DAY) - (from % DAY);
        return {
          held: heldWith(it),
          start: edge === "end" ? 0 : by,
          end: edge === "start" ? 0 : by,
        };
      });
    },

    draw(event: PointerEvent) {
      const { across, grain } = surfaceOf(event.currentTarget);
      select([]);
      drag(event, (from, reached) => {
        const to = across ? reached : from - (from % DAY) + (reached % DAY);
        const [start, length] = [Math.min(from, to), Math.max(grain, Math.abs(to - from))];
        return { sketch: { day: Math.floor(start / DAY), minute: start % DAY, length } };
      });
    },
  };
}
