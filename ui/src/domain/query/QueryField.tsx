import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Search } from "lucide-react";
import { Fragment, type KeyboardEvent, type RefObject, useId, useRef, useState } from "react";
import { commands, type Suggestion, type TypedTerm } from "../../bindings";
import { cx } from "../../lib/cx";
import { Kbd, TextInput } from "../../parts";
import floating from "../../parts/Floating.module.css";
import styles from "./Query.module.css";
import type { Terms } from "./useTerms";

type Props = {
  terms: Terms;
  input: RefObject<HTMLInputElement | null>;
  onLeave?: ((toFirstGroup: boolean) => void) | undefined;
};

/** Where suggestions are wanted: for the text before the caret. */
type Asked = { before: string; insisted: boolean };

const reveal = (option: HTMLElement | null) => option?.scrollIntoView({ block: "nearest" });

function useSuggestions(asked: Asked | null) {
  const before = asked?.before ?? "";
  const { data, isPlaceholderData } = useQuery({
    queryKey: ["completion", before],
    queryFn: async () => ({ before, ...(await commands.completeQuery(before)) }),
    enabled: asked !== null,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const replaces = data?.replaces ?? "";
  const offered = asked && (replaces || asked.insisted) ? (data?.suggestions ?? []) : [];
  const isTyped = offered.length === 1 && offered[0]?.term === replaces;

  /** The text before the caret with a term in it. Null if typing has since gone another way. */
  function completed(term: string) {
    const text = (data?.before.slice(0, data.before.length - replaces.length) ?? "") + term;
    return !isPlaceholderData || text.startsWith(before) ? text : null;
  }
  return { replaces, suggestions: isTyped ? [] : offered, completed };
}

/** The text of a query, with suggestions under it and its mistakes underlined. */
export function QueryField({ terms, input, onLeave }: Props) {
  const { text, typed } = terms;
  const id = useId();
  const underlay = useRef<HTMLSpanElement>(null);
  const [asked, setAsked] = useState<Asked | null>(null);
  const [active, setActive] = useState(-1);
  const { replaces, suggestions, completed } = useSuggestions(asked);
  const open = suggestions.length > 0;
  // A term that is still being completed is not wrong yet.
  const wrong = typed.filter((term) => term.mistake && !(open && term.text === replaces));

  function ask(next: Asked | null) {
    setAsked(next);
    setActive(-1);
  }

  function accept({ term, whole }: Suggestion) {
    const before = completed(term);
    if (!asked || before === null) return;
    const after = text.slice(asked.before.length).replace(/^\S*/, "");
    // A key moves to the end, where the caret lands, to be given its value.
    const next = whole ? before + after : `${after.trim()} ${before}`.trimStart();
    ask(whole ? null : { before: next, insisted: false });
    (whole ? terms.finish : terms.type)(next);
  }

  async function leave(toFirstGroup: boolean) {
    ask(null);
    if (onLeave || !toFirstGroup) input.current?.blur();
    await terms.finish();
    onLeave?.(toFirstGroup);
  }

  function actionFor({ key, code, ctrlKey, shiftKey }: KeyboardEvent) {
    const chosen = suggestions[key === "Tab" && !shiftKey ? Math.max(active, 0) : active];
    if (code === "Space" && ctrlKey) {
      const before = text.slice(0, input.current?.selectionStart ?? undefined);
      return () => ask({ before, insisted: true });
    }
    if (chosen && (key === "Enter" || key === "Tab")) return () => accept(chosen);
    if (open && key === "ArrowDown") return () => setActive((active + 1) % suggestions.length);
    if (open && key === "ArrowUp")
      return () => setActive((active > 0 ? active : suggestions.length) - 1);
    if (open && key === "Escape") return () => ask(null);
    if (["Enter", "ArrowDown", "Escape"].includes(key)) return () => leave(key !== "Escape");
    return undefined;
  }

  function alignUnderlay() {
    underlay.current?.scrollTo({ left: input.current?.scrollLeft ?? 0 });
  }

  const explanation = wrong.length > 0 && (
    <p id={`${id}-mistakes`} role="alert" className={styles.mistake}>
      {wrong[0]?.mistake} <span>Underlined terms are left out.</span>
    </p>
  );

  return (
    <>
      <div className={styles.field}>
        <TextInput
          ref={input}
          className={styles.text}
          role="combobox"
          aria-label="Filter groups"
          aria-autocomplete="list"
          aria-expanded={open}
          aria-controls={open ? `${id}-list` : undefined}
          aria-activedescendant={open && active >= 0 ? `${id}-${active}` : undefined}
          aria-describedby={wrong.length > 0 ? `${id}-mistakes` : undefined}
          placeholder="Filter groups"
          icon={Search}
          prefix={
            <span ref={underlay} className={styles.underlay} aria-hidden>
              <Underlines text={text} terms={typed} wrong={wrong} onDrawn={alignUnderlay} />
            </span>
          }
          suffix={!text && <Kbd keys="/" />}
          invalid={wrong.length > 0}
          value={text}
          onChange={(next) => {
            ask({
              before: next.slice(0, input.current?.selectionStart ?? undefined),
              insisted: false,
            });
            terms.type(next);
          }}
          onSelect={alignUnderlay}
          onScroll={alignUnderlay}
          onClick={() => ask(null)}
          onBlur={() => ask(null)}
          onKeyDown={(event) => {
            const action = event.nativeEvent.isComposing ? undefined : actionFor(event);
            if (action) event.preventDefault();
            action?.();
          }}
        />
        {open && (
          <div className={cx(floating.panel, styles.dropdown)}>
            {explanation}
            <div
              id={`${id}-list`}
              role="listbox"
              aria-label="Suggestions"
              className={styles.suggestions}
            >
              {suggestions.map((suggestion, at) => (
                <div
                  key={suggestion.term}
                  ref={at === active ? reveal : undefined}
                  id={`${id}-${at}`}
                  role="option"
                  tabIndex={-1}
                  aria-selected={at === active}
                  data-highlighted={at === active || undefined}
                  className={floating.item}
                  onMouseDown={(event) => {
                    event.preventDefault();
                    accept(suggestion);
                  }}
                >
                  <code>{suggestion.label}</code>
                  <span className={floating.hint}>{suggestion.hint}</span>
                  {at === Math.max(active, 0) && <Kbd keys="Tab" aria-hidden />}
                </div>
              ))}
            </div>
          </div>
        )}
      </div>
      {!open && explanation}
    </>
  );
}

type UnderlinesProps = {
  text: string;
  terms: TypedTerm[];
  wrong: TypedTerm[];
  onDrawn: () => void;
};

/** An unseen copy of the text, as an input cannot underline a part of its own. */
function Underlines({ text, terms, wrong, onDrawn }: UnderlinesProps) {
  let end = 0;
  return terms.map((term) => {
    const start = text.indexOf(term.text, end);
    if (start < 0) return null;
    const gap = text.slice(end, start);
    end = start + term.text.length;
    return (
      <Fragment key={start}>
        {gap}
        {wrong.includes(term) ? <u ref={onDrawn}>{term.text}</u> : term.text}
      </Fragment>
    );
  });
}
