// biome-ignore-all lint/a11y/useSemanticElements: a table element cannot be virtualised
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid holds the focus for its rows

import { useVirtualizer } from "@tanstack/react-virtual";
import { ArrowDown, ArrowUp } from "lucide-react";
import {
  type CSSProperties,
  memo,
  type RefObject,
  useCallback,
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import { toastFailure } from "../../backend/client";
import { commands, type Ref } from "../../bindings";
import { cx } from "../../lib/cx";
import { useNavigation } from "../../navigation";
import { Checkbox } from "../../parts";
import { CHECKBOX_WIDTH, type Column, columnsThatFit, impliedBy } from "./columns";
import { select, sortBy, useFleet, usePreferences } from "./state";
import styles from "./Table.module.css";
import { LINE_HEIGHT, lineId, MemoLine, type Press } from "./TableLine";
import { selectAll, useCursor } from "./useCursor";
import type { Page, Pointer } from "./usePage";

/** Lines are asked for in steps of this many, with one step to spare on either side. */
const STEP = 30;
const lineHeight = () => LINE_HEIGHT;

type Props = { page: Page; pointer: Pointer; grid: RefObject<HTMLDivElement | null> };

export function Table({ page, pointer, grid }: Props) {
  const { width, height } = useSize(grid);
  const hidden = usePreferences((preferences) => preferences.hidden);
  const selected = useFleet((visit) => visit.selected);
  const openGroup = useNavigation((navigation) => navigation.openGroup);
  const { query, sort, descending, groupBy } = page.view;
  const inCode = page.summary.managed > 0;
  const withNodes = page.items.some(({ line }) => line.type === "group" && line.node !== null);
  const columns = useMemo(
    () =>
      columnsThatFit(
        width,
        [...hidden, ...impliedBy(groupBy), ...(inCode ? [] : ["managed" as const])],
        withNodes,
      ),
    [width, hidden, groupBy, inCode, withNodes],
  );

  const virtual = useVirtualizer({
    count: page.lineCount,
    getScrollElement: () => grid.current,
    estimateSize: lineHeight,
    paddingStart: LINE_HEIGHT,
    scrollPaddingStart: LINE_HEIGHT,
    overscan: 6,
    initialOffset: () => useFleet.getState().scrollTop,
  });
  const lines = virtual.getVirtualItems();
  const linesInView = Math.max(1, Math.floor(height / LINE_HEIGHT) - 1);

  const first = virtual.range?.startIndex;
  useEffect(() => {
    if (first === undefined) return;
    const offset = Math.max(0, Math.floor(first / STEP) - 1) * STEP;
    // Typing and sorting start from the top, where fewer lines make them quicker.
    const steps = Math.ceil(linesInView / STEP) + (first > 0 ? 3 : 1);
    useFleet.setState({ offset, limit: steps * STEP });
  }, [first, linesInView]);

  const order = JSON.stringify([query, sort, descending, groupBy]);
  useLayoutEffect(() => {
    if (useFleet.getState().order === order) return;
    useFleet.setState({ order, cursor: null, scrollTop: 0 });
    virtual.scrollToOffset(0);
  }, [order, virtual]);

  // A list that has shrunk cannot return to its old position, and no event says so.
  useEffect(() => {
    requestAnimationFrame(() => grid.current?.dispatchEvent(new Event("scroll")));
  }, [grid]);

  const reveal = useEffectEvent(async (group: Ref) => {
    const line = await commands.fleetLineOf(page.view, group);
    useFleet.setState({ cursor: line === null ? null : { line, id: group } });
    if (line !== null) virtual.scrollToIndex(line, { align: "center" });
  });
  useEffect(() => {
    if (openGroup === useFleet.getState().revealed) return;
    useFleet.setState({ revealed: openGroup });
    if (openGroup) reveal(openGroup).catch(toastFailure);
  }, [openGroup]);

  const { current, press } = useCursor(page, linesInView, (line) => {
    virtual.scrollToIndex(line);
    grid.current?.focus({ preventScroll: true });
  });
  // Lines are memoised, so they get a handler that never changes.
  const latestPress = useRef(press);
  useEffect(() => {
    latestPress.current = press;
  });
  const onPress = useCallback((at: number, how: Press) => latestPress.current(at, how), []);

  const tracks = columns.map(({ width, grow }) => `minmax(${width}px, ${width + grow * 20}fr)`);
  return (
    <div
      ref={grid}
      role="grid"
      aria-label="Groups"
      aria-multiselectable
      aria-rowcount={page.lineCount + 1}
      aria-activedescendant={current === null ? undefined : lineId(current)}
      tabIndex={0}
      className={styles.grid}
      style={{ "--tracks": `${CHECKBOX_WIDTH}px ${tracks.join(" ")}` } as CSSProperties}
      onScroll={({ currentTarget: { scrollTop } }) => {
        if (scrollTop !== useFleet.getState().scrollTop) pointer.moved();
        useFleet.setState({ scrollTop });
      }}
      onPointerMove={pointer.moved}
      onPointerLeave={pointer.left}
    >
      <div role="rowgroup" className={styles.lines} style={{ height: virtual.getTotalSize() }}>
        <Header page={page} columns={columns} selected={selected} />
        {lines.map(({ index }) => {
          const item = page.items[index - page.offset];
          return (
            <MemoLine
              // By place, so that a new order rewrites the lines rather than building them anew.
              key={index}
              at={index}
              item={item}
              columns={columns}
              selected={item !== undefined && selected.has(item.id)}
              open={item?.id === openGroup}
              current={index === current}
              onPress={onPress}
            />
          );
        })}
      </div>
    </div>
  );
}

type HeaderProps = { page: Page; columns: Column[]; selected: ReadonlySet<Ref> };

// The table is drawn for every frame of a scroll.
const Header = memo(function Header({ page, columns, selected }: HeaderProps) {
  const all =
    selected.size >= page.summary.groups &&
    page.items.every(({ id, line }) => line.type !== "group" || selected.has(id));
  const { sort, descending } = page.view;
  const direction = descending ? "descending" : "ascending";
  return (
    <div role="row" aria-rowindex={1} className={cx(styles.row, styles.header)}>
      <div role="columnheader" className={styles.tick}>
        <Checkbox
          aria-label="Select all"
          checked={selected.size > 0 && (all || "indeterminate")}
          onChange={() => (selected.size > 0 ? select([]) : selectAll(page))}
        />
      </div>
      {columns.map(({ id, label }) => (
        <div key={id} role="columnheader" aria-sort={id === sort ? direction : undefined}>
          <button type="button" className={styles.sort} onClick={() => sortBy(id)}>
            {label}
            {id === sort && (descending ? <ArrowDown /> : <ArrowUp />)}
          </button>
        </div>
      ))}
    </div>
  );
});

function useSize(ref: RefObject<HTMLElement | null>) {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return;
    const measure = () => setSize({ width: element.clientWidth, height: element.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, [ref]);
  return size;
}
