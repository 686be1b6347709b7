import { useState } from "react";
import type { ScopeChoice } from "../../bindings";
import { Banner, Checkbox, Labelled, TextInput } from "../../parts";
import layout from "../../parts/Form.module.css";
import styles from "./dialogs.module.css";

export const plural = (noun: string) => `${noun.charAt(0).toUpperCase()}${noun.slice(1)}s`;

export const wordsOf = (text: string) => text.split(/[\s,]+/).filter(Boolean);

/** The folders or projects that are ticked, and those whose ids are typed. */
export function useScopes(initial: ScopeChoice[]) {
  const [ticked, setTicked] = useState(initial);
  const [typed, setTyped] = useState("");
  const ids = wordsOf(typed);
  const chosen = [...ticked, ...ids.map((id) => ({ id, name: null }))];
  return { ticked, setTicked, typed, setTyped, chosen };
}

type Props = {
  noun: string;
  offered: ScopeChoice[];
  /** Why the cloud listed none. */
  unlisted?: string | null;
  scopes: ReturnType<typeof useScopes>;
};

export function ScopePicker({ noun, offered, unlisted, scopes }: Props) {
  const { ticked, setTicked, typed, setTyped } = scopes;
  function tick(scope: ScopeChoice, on: boolean) {
    const others = ticked.filter(({ id }) => id !== scope.id);
    setTicked(on ? [...others, scope] : others);
  }
  return (
    <>
      {unlisted && (
        <Banner tone="attention" title={`No ${noun}s could be listed. You can type an id instead.`}>
          {unlisted}
        </Banner>
      )}
      {offered.length > 0 && (
        <fieldset>
          <legend className={layout.legend}>{plural(noun)}</legend>
          <ul className={styles.list}>
            {offered.map((scope) => (
              <li key={scope.id} className={styles.scope}>
                <Checkbox
                  checked={ticked.some(({ id }) => id === scope.id)}
                  onChange={(on) => tick(scope, on)}
                >
                  {scope.name ?? scope.id}
                </Checkbox>
                {scope.name && <code>{scope.id}</code>}
              </li>
            ))}
          </ul>
        </fieldset>
      )}
      <Labelled label={offered.length > 0 ? `Another ${noun}, by id` : `The ${noun}'s id`}>
        {(control) => <TextInput {...control} mono value={typed} onChange={setTyped} />}
      </Labelled>
    </>
  );
}

export function NamedClusters(input: { value: string; onChange: (text: string) => void }) {
  return (
    <Labelled
      label="Clusters, by name or id"
      help="Only for clusters that the cloud does not list. Separate them with commas."
    >
      {(control) => <TextInput {...control} {...input} mono />}
    </Labelled>
  );
}
