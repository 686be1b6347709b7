import { Columns3, Rows3, Search } from "lucide-react";
import { useId, useRef } from "react";
import type { GroupBy } from "../../bindings";
import { useKeys } from "../../lib/useKeys";
import { Button, Chip, Kbd, Menu, MenuCheck, TextInput } from "../../parts";
import { AddFilter } from "./AddFilter";
import { COLUMNS, impliedBy } from "./columns";
import styles from "./Fleet.module.css";
import { type Filter, removeFilter, toggled, useFleet, usePreferences } from "./state";

const GROUPINGS: [GroupBy | null, string][] = [
  ["cluster", "By cluster"],
  ["account", "By account"],
  ["state", "By status"],
  ["version", "By version"],
  [null, "No grouping"],
];

type Props = {
  mistake: string | null;
  /** The keyboard leaves the field for the table. */
  onLeave: (toFirstGroup: boolean) => void;
};

export function FilterBar({ mistake, onLeave }: Props) {
  const text = useFleet((visit) => visit.text);
  const filters = useFleet((visit) => visit.filters);
  const input = useRef<HTMLInputElement>(null);
  const mistakeId = useId();
  useKeys({
    Slash: () => {
      input.current?.focus();
      input.current?.select();
    },
  });

  return (
    <div className={styles.bar}>
      <div className={styles.filters}>
        <TextInput
          ref={input}
          className={styles.text}
          aria-label="Filter groups"
          aria-describedby={mistake ? mistakeId : undefined}
          placeholder="Filter groups"
          title="Words, or terms such as zone:ru-7a, nodes>3 and -state:ready"
          icon={Search}
          suffix={!text && <Kbd keys="/" />}
          invalid={mistake !== null}
          value={text}
          onChange={(typed) => useFleet.setState({ text: typed })}
          onKeyDown={(event) => {
            if (event.nativeEvent.isComposing) return;
            if (!["Enter", "ArrowDown", "Escape"].includes(event.key)) return;
            event.preventDefault();
            event.currentTarget.blur();
            onLeave(event.key !== "Escape");
          }}
        />
        {filters.map((filter) => (
          <FilterChip key={filter.term} filter={filter} />
        ))}
        <AddFilter />
      </div>
      <ViewMenus />
      {mistake && (
        <p id={mistakeId} role="alert" className={styles.mistake}>
          {mistake}
        </p>
      )}
    </div>
  );
}

function FilterChip({ filter }: { filter: Filter }) {
  const lead = filter.subject && `${filter.subject} ${filter.negated ? "is not" : "is"} `;
  return (
    <Chip mono={false} label={lead + filter.value} onRemove={() => removeFilter(filter)}>
      {lead}
      <strong>{filter.value}</strong>
    </Chip>
  );
}

function ViewMenus() {
  const { groupBy, hidden } = usePreferences();
  const grouping = GROUPINGS.find(([by]) => by === groupBy)?.[1];
  const optional = COLUMNS.filter(({ id }) => id !== "name" && !impliedBy(groupBy).includes(id));
  return (
    <div className={styles.views}>
      <Menu
        align="end"
        trigger={
          <Button variant="quiet" icon={Rows3} aria-label={grouping}>
            <span className={styles.minor}>{grouping}</span>
          </Button>
        }
      >
        {GROUPINGS.map(([by, label]) => (
          <MenuCheck
            key={label}
            closes
            checked={by === groupBy}
            onChange={() => usePreferences.setState({ groupBy: by })}
          >
            {label}
          </MenuCheck>
        ))}
      </Menu>
      <Menu
        align="end"
        trigger={
          <Button variant="quiet" icon={Columns3} aria-label="Columns">
            <span className={styles.minor}>Columns</span>
          </Button>
        }
      >
        {optional.map(({ id, label }) => (
          <MenuCheck
            key={id}
            checked={!hidden.includes(id)}
            onChange={() => usePreferences.setState({ hidden: toggled(hidden, id) })}
          >
            {label}
          </MenuCheck>
        ))}
      </Menu>
    </div>
  );
}
