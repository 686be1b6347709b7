import { Command } from "cmdk";
import { Plus } from "lucide-react";
import { useState } from "react";
import { messageOf } from "../../../backend/client";
import { useAccounts } from "../../../backend/queries";
import { type Attachment, commands, type Row } from "../../../bindings";
import { cx } from "../../../lib/cx";
import { useLatest } from "../../../lib/useLatest";
import { Button, Chip, Popover } from "../../../parts";
import list from "../../../parts/CommandList.module.css";
import layout from "../../../parts/Form.module.css";
import styles from "./dialogs.module.css";

/** What a window or a freeze is for, with its name. */
export type Target = { to: Attachment; name: string };

export const EVERYTHING: Target = { to: { type: "everything" }, name: "every account" };

/** Pairs the attachments of something saved with the names that the engine gave them. */
export function targetsOf(saved?: { value: { on: Attachment[] }; on: string[] }) {
  return saved?.value.on.map((to, at) => ({ to, name: saved.on[at] ?? "" }));
}

const keyOf = ({ to }: Target) => JSON.stringify(to);

type Props = { value: Target[]; onChange: (targets: Target[]) => void; onlyGroups?: boolean };

export function Targets({ value, onChange, onlyGroups }: Props) {
  const [open, setOpen] = useState(false);
  const without = (gone: Target) => value.filter((it) => keyOf(it) !== keyOf(gone));
  function add(target: Target) {
    // "Every account" leaves no room for another, so each takes the other's place.
    const kept =
      target === EVERYTHING ? [] : without(target).filter(({ to }) => to.type !== "everything");
    onChange([...kept, target]);
    setOpen(false);
  }
  return (
    <fieldset className={layout.field} aria-label="For">
      <p className={layout.label}>For</p>
      <div className={styles.targets}>
        {value.map((target) => (
          <Chip key={keyOf(target)} mono={false} onRemove={() => onChange(without(target))}>
            {target.name}
          </Chip>
        ))}
        <Popover
          flush
          label="Choose what it is for"
          open={open}
          onOpenChange={setOpen}
          trigger={
            <Button size="small" icon={Plus}>
              {onlyGroups ? "Add a group" : "Add a group, cluster or account"}
            </Button>
          }
        >
          <Finder onlyGroups={onlyGroups} onPick={add} />
        </Popover>
      </div>
    </fieldset>
  );
}

function clusterOf({ clusterRef: cluster, cluster: name, account }: Row) {
  return cluster
    ? [{ to: { type: "cluster", cluster } as const, name: `cluster ${name}`, hint: account }]
    : [];
}

function Finder({
  onlyGroups,
  onPick,
}: {
  onlyGroups?: boolean;
  onPick: (target: Target) => void;
}) {
  const [search, setSearch] = useState("");
  const { answer: rows = [], error } = useLatest(["targets"], search, commands.search);
  const accounts = useAccounts();
  const wider = [
    EVERYTHING,
    ...accounts.map(({ account: { name } }) => ({
      to: { type: "account", name } as const,
      name: `account ${name}`,
    })),
    ...rows.flatMap(clusterOf),
  ].filter(({ name }) => !onlyGroups && name.toLowerCase().includes(search.trim().toLowerCase()));
  const groups = rows.map(({ ref: group, name, cluster, account }) => ({
    to: { type: "group", group } as const,
    name: onlyGroups ? name : `group ${name}`,
    hint: cluster ?? account,
  }));
  const offered = new Map<string, Target & { hint?: string }>(
    [...wider, ...groups].map((it) => [keyOf(it), it]),
  );
  return (
    <Command label="Find by name" className={cx(list.command, styles.finder)} shouldFilter={false}>
      <div className={list.search}>
        <Command.Input placeholder="Find by name" value={search} onValueChange={setSearch} />
      </div>
      <Command.List>
        <Command.Empty>
          {error ? messageOf(error) : search ? "Nothing is named so." : "Type a name."}
        </Command.Empty>
        {[...offered].map(([key, target]) => (
          <Command.Item key={key} value={key} onSelect={() => onPick(target)}>
            <span>{target.name}</span>
            <small>{target.hint}</small>
          </Command.Item>
        ))}
      </Command.List>
    </Command>
  );
}
