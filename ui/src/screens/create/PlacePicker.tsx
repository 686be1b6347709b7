import { Command } from "cmdk";
import { Check, Search } from "lucide-react";
import { useState } from "react";
import { useAccounts, usePlaces, useProviders } from "../../backend/queries";
import type { Kind, PlaceView, Row } from "../../bindings";
import { AccountDot, ProviderMark } from "../../domain/AccountMarks";
import { readOnlyNote } from "../../domain/rows";
import { cx } from "../../lib/cx";
import { countOf } from "../../lib/numbers";
import list from "../../parts/CommandList.module.css";
import layout from "../../parts/Form.module.css";
import styles from "./Create.module.css";

const MOST_SHOWN = 100;

const keyOf = ({ place }: PlaceView) => place.cluster ?? place.scope;

function holds({ place }: PlaceView, row?: Row) {
  return place.cluster ? place.cluster === row?.clusterRef : row?.ref.startsWith(`${place.scope}/`);
}

/** The places that match what is typed: first that of `like`, then those of `provider`. */
export function usePlacePicker(kind: Kind, like?: Row, provider?: string) {
  const { data, error } = usePlaces(kind);
  const accounts = useAccounts();
  const providers = useProviders();
  const [text, setText] = useState("");
  const [picked, pick] = useState("");

  const words = text.toLowerCase().split(/\s+/);
  const locked = accounts.flatMap(({ account }) => (account.settings.readOnly ? account.name : []));
  const rank = (it: PlaceView) => (holds(it, like) ? 0 : it.provider === provider ? 1 : 2);
  const matches = (data ?? [])
    .filter((it) => {
      const label = providers.find(({ id }) => id === it.provider)?.label;
      const about = `${it.name} ${it.account} ${label}`.toLowerCase();
      return words.every((word) => about.includes(word));
    })
    .map((it) =>
      locked.includes(it.account) ? { ...it, unavailable: readOnlyNote(it.account) } : it,
    )
    .sort((a, b) => rank(a) - rank(b));
  const shown = matches.slice(0, MOST_SHOWN);
  const open = shown.filter(({ unavailable }) => !unavailable);
  const none =
    data?.length === 0 ? "None of your accounts has a place for it." : "Nothing matches.";
  return {
    text,
    setText,
    shown,
    unshown: matches.length - shown.length,
    chosen: open.find((it) => keyOf(it) === picked) ?? open[0],
    pick,
    whyEmpty: error?.message ?? (data ? none : "Reading…"),
  };
}

type Props = { picker: ReturnType<typeof usePlacePicker>; onEnter: () => void };

// The list's own scrolling misses a choice that it did not make itself.
const follow = (tick: SVGElement | null) => tick?.scrollIntoView({ block: "nearest" });

export function PlacePicker({ picker, onEnter }: Props) {
  const { text, setText, shown, unshown, chosen, pick, whyEmpty } = picker;
  return (
    <div className={layout.field}>
      <span className={layout.label}>Where</span>
      <Command
        label="Find a cluster or project"
        className={cx(list.command, styles.places)}
        shouldFilter={false}
        vimBindings={false}
        disablePointerSelection
        value={chosen ? keyOf(chosen) : ""}
        onValueChange={pick}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || event.nativeEvent.isComposing) return;
          event.preventDefault();
          onEnter();
        }}
      >
        <div className={list.search}>
          <Search />
          <Command.Input
            placeholder="Find a cluster or project"
            value={text}
            onValueChange={setText}
          />
        </div>
        <Command.List label="Places">
          <Command.Empty>{whyEmpty}</Command.Empty>
          {shown.map((it) => (
            <Command.Item key={keyOf(it)} value={keyOf(it)} disabled={it.unavailable !== null}>
              <ProviderMark provider={it.provider} />
              <span>{it.name}</span>
              <small>
                {it.account} <AccountDot account={it.account} />
              </small>
              <i className={styles.tick}>{it === chosen && <Check ref={follow} />}</i>
              {it.unavailable && <p>{it.unavailable}</p>}
            </Command.Item>
          ))}
          {unshown > 0 && (
            <p className={styles.more}>Type to find among {countOf(unshown, "more place")}.</p>
          )}
        </Command.List>
      </Command>
    </div>
  );
}
