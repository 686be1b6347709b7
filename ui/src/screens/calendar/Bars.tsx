import {
  BriefcaseBusiness,
  CalendarClock,
  ChartNoAxesGantt,
  ChevronLeft,
  ChevronRight,
  Download,
  Ellipsis,
  PanelRightClose,
  PanelRightOpen,
  Plus,
  ShieldCheck,
  Snowflake,
} from "lucide-react";
import { toastFailure } from "../../backend/client";
import { type CalendarWeek, commands, type WeekFrame } from "../../bindings";
import { QueryBar } from "../../domain/query/QueryBar";
import { refreshCalendar, useCalendarPreferences } from "../../domain/week/queries";
import { ZonePicker } from "../../domain/week/ZonePicker";
import { countOf } from "../../lib/numbers";
import { useKeys } from "../../lib/useKeys";
import {
  Button,
  Chip,
  IconButton,
  Menu,
  MenuItem,
  MenuSeparator,
  ScreenHeader,
  Segmented,
} from "../../parts";
import styles from "./Calendar.module.css";
import { focusWindow } from "./focus";
import { type CalendarDialog, type Layout, openDialog, useCalendar } from "./state";

const opens = (dialog: CalendarDialog) => () => openDialog(dialog);

export function Header({ frame }: { frame?: WeekFrame }) {
  const preferences = useCalendarPreferences();
  if (!frame || !preferences) return <ScreenHeader title="Calendar" />;
  const setZone = (zone: string) =>
    commands.setCalendarPreferences({ ...preferences, zone }).then(refreshCalendar, toastFailure);
  return (
    <ScreenHeader title="Calendar">
      <ZonePicker zone={frame.zone} offset={frame.offset} onChange={setZone} />
      <Button
        variant="quiet"
        icon={ChartNoAxesGantt}
        aria-label="Stagger"
        tooltip="Spread the windows out"
        onClick={opens({ type: "stagger" })}
      >
        <span className={styles.minor}>Stagger</span>
      </Button>
      <Button
        variant="quiet"
        icon={Download}
        aria-label="Export"
        tooltip="Export an iCalendar file"
        onClick={opens({ type: "export" })}
      >
        <span className={styles.minor}>Export</span>
      </Button>
      <Menu align="end" trigger={<IconButton icon={Ellipsis} label="More" />}>
        <MenuItem icon={ShieldCheck} onSelect={opens({ type: "protect" })}>
          Protect these dates…
        </MenuItem>
        <MenuItem icon={Snowflake} onSelect={opens({ type: "freeze" })}>
          New freeze…
        </MenuItem>
        <MenuItem icon={CalendarClock} onSelect={opens({ type: "changeWindow" })}>
          New change window…
        </MenuItem>
        <MenuSeparator />
        <MenuItem icon={BriefcaseBusiness} onSelect={opens({ type: "workingHours" })}>
          Working hours…
        </MenuItem>
      </Menu>
      <Button variant="primary" icon={Plus} onClick={opens({ type: "window" })}>
        New window
      </Button>
    </ScreenHeader>
  );
}

export function Toolbar({ week, layout }: { week?: CalendarWeek; layout: Layout }) {
  const { query, resources, widened } = useCalendar();
  const show = (date?: string | null) => () => date !== undefined && useCalendar.setState({ date });
  const [earlier, later, today] = [show(week?.frame.previous), show(week?.frame.next), show(null)];
  useKeys({ BracketLeft: earlier, BracketRight: later, KeyT: today });
  const crowded = week?.crowded ? "Too many windows for blocks. Narrow the filter." : null;
  return (
    <div className={styles.toolbar}>
      <div className={styles.dates}>
        <IconButton variant="default" icon={ChevronLeft} label="Previous week" onClick={earlier} />
        <IconButton variant="default" icon={ChevronRight} label="Next week" onClick={later} />
        <Button onClick={today}>Today</Button>
        {week && (
          <Button variant="quiet" tooltip="Go to a date" onClick={opens({ type: "date" })}>
            <strong aria-live="polite">{week.frame.title}</strong>
          </Button>
        )}
      </div>
      <div className={styles.filter}>
        {resources.length > 0 && (
          <Chip mono={false} onRemove={() => useCalendar.setState({ resources: [] })}>
            {countOf(resources.length, "selected group")}
          </Chip>
        )}
        <QueryBar
          query={query}
          onChange={(query) => useCalendar.setState({ query })}
          onLeave={(toFirst) => toFirst && focusWindow(1)}
        />
      </div>
      <div className={styles.layout}>
        <Segmented
          label="Layout"
          value={layout}
          options={[
            { value: "blocks", label: "Blocks", disabledBecause: crowded },
            { value: "lanes", label: "Lanes" },
          ]}
          onChange={(layout) => useCalendar.setState({ layout })}
        />
        <IconButton
          icon={widened ? PanelRightOpen : PanelRightClose}
          label={widened ? "Show the lists" : "Hide the lists"}
          onClick={() => useCalendar.setState({ widened: !widened })}
        />
      </div>
    </div>
  );
}
