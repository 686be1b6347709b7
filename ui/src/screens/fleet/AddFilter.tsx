import { useQuery } from "@tanstack/react-query";
import { Command } from "cmdk";
import { Plus } from "lucide-react";
import { useState } from "react";
import { messageOf } from "../../backend/client";
import { useOverview } from "../../backend/queries";
import { commands, type Key, type State } from "../../bindings";
import { GROUP_STATES } from "../../domain/GroupStatus";
import { formatCount } from "../../lib/numbers";
import { Button, Popover, Segmented } from "../../parts";
import list from "../../parts/CommandList.module.css";
import styles from "./Fleet.module.css";
import { addFilter, filterOf, KEYS } from "./state";

// Names are typed into the filter, and "Need attention" has its tile.
const OFFERED = (Object.keys(KEYS) as Key[]).filter((key) => key !== "name" && key !== "needs");
const SENSES = [
  { value: "is", label: "is" },
  { value: "not", label: "is not" },
] as const;

export function AddFilter() {
  const [open, setOpen] = useState(false);
  const [key, setKey] = useState<Key | null>(null);
  return (
    <Popover
      flush
      label="Add a filter"
      open={open}
      onOpenChange={(wanted) => {
        setOpen(wanted);
        setKey(null);
      }}
      trigger={
        <Button variant="quiet" icon={Plus} aria-label="Add a filter">
          Filter
        </Button>
      }
    >
      <div className={styles.picker}>
        {key ? (
          <Values of={key} onDone={() => setOpen(false)} />
        ) : (
          <Command label="Filter by" className={list.command}>
            <div className={list.search}>
              <Command.Input placeholder="Filter by" />
            </div>
            <Command.List>
              <Command.Empty>No such property.</Command.Empty>
              {OFFERED.map((offered) => (
                <Command.Item key={offered} onSelect={() => setKey(offered)}>
                  {KEYS[offered]}
                </Command.Item>
              ))}
            </Command.List>
          </Command>
        )}
      </div>
    </Popover>
  );
}

function Values({ of: key, onDone }: { of: Key; onDone: () => void }) {
  const [sense, setSense] = useState<"is" | "not">("is");
  const providers = useOverview().data?.catalog.providers;
  const { data, error } = useQuery({
    queryKey: ["facets", key],
    queryFn: () => commands.facets(key),
    gcTime: 0,
  });

  function wordFor(value: string) {
    if (key === "state") return GROUP_STATES[value as State].word;
    return (key === "provider" && providers?.find(({ id }) => id === value)?.label) || value;
  }

  function choose(value: string) {
    addFilter({ ...filterOf(key, value, sense === "not"), value: wordFor(value) });
    onDone();
  }

  return (
    <Command label={KEYS[key]} className={list.command}>
      <div className={list.search}>
        {KEYS[key]}
        <Segmented label="Match" options={SENSES} value={sense} onChange={setSense} />
        <Command.Input autoFocus placeholder="Find" />
      </div>
      <Command.List>
        <Command.Empty>{error ? messageOf(error) : data && "No such value."}</Command.Empty>
        {data?.map(({ value, groups }) => (
          <Command.Item key={value} value={wordFor(value)} onSelect={() => choose(value)}>
            <span>{wordFor(value)}</span>
            <small>{formatCount(groups)}</small>
          </Command.Item>
        ))}
      </Command.List>
    </Command>
  );
}
