import { Columns3, Rows3 } from "lucide-react";
import { memo } from "react";
import { useShallow } from "zustand/react/shallow";
import { QueryBar } from "../../domain/query/QueryBar";
import { Button, Menu, MenuCheck } from "../../parts";
import { COLUMNS, impliedBy } from "./columns";
import styles from "./Fleet.module.css";
import { arrange, GROUPINGS, setQuery, toggled, useFleet, usePreferences } from "./state";

type Props = {
  /** The keyboard leaves the field for the table. */
  onLeave: (toFirstGroup: boolean) => void;
};

// Menus are slow to draw, and each new page of rows draws the screen.
export const FilterBar = memo(function FilterBar({ onLeave }: Props) {
  const { query, ...order } = useFleet(
    useShallow(({ query, sort, descending }) => ({ query, sort, descending })),
  );
  const current = { ...order, ...usePreferences() };
  return (
    <div className={styles.bar}>
      <QueryBar
        query={query}
        onChange={setQuery}
        onLeave={onLeave}
        arranging={{ current, apply: arrange }}
      />
      <ViewMenus />
    </div>
  );
});

const ViewMenus = memo(function ViewMenus() {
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
});
