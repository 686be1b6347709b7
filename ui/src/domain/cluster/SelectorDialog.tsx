import { type ReactNode, useState } from "react";
import { useAttempt } from "../../backend/useAttempt";
import { type ClusterView, commands, type Ref } from "../../bindings";
import { countOf } from "../../lib/numbers";
import { Button, FormDialog, Labelled, TextInput } from "../../parts";
import styles from "./Access.module.css";
import { refreshClusters } from "./queries";

type Props = { group: Ref; view: ClusterView; aside?: ReactNode; onClose: () => void };

/** A selector is confirmed only once the nodes that it selects have been shown. */
export function SelectorDialog({ group, view, aside, onClose }: Props) {
  const [selector, setSelector] = useState(view.selector ?? "");
  const [shown, setShown] = useState<{ selector: string; nodes: string[] } | null>(null);
  const nodes = shown?.selector === selector ? shown.nodes : null;
  const { busy, failure, attempt } = useAttempt();

  async function show(selector: string) {
    setSelector(selector);
    setShown({ selector, nodes: await commands.trySelector(group, selector) });
  }

  async function confirm(seen: string[]) {
    await commands.confirmSelector(group, selector, seen).catch((error) => {
      setShown(null);
      throw error;
    });
    refreshClusters();
    onClose();
  }

  const why = view.standing.type === "uncertain" ? `${view.standing.why} ` : "";
  return (
    <FormDialog
      title="Which nodes are this group's?"
      description={`${why}Nodeyard drains only the nodes that you confirm here.`}
      submit={nodes ? `Confirm ${countOf(nodes.length, "node")}` : "Show nodes"}
      lacks={selector.trim() ? null : "Enter a selector first."}
      busy={busy}
      failure={failure}
      aside={aside}
      onSubmit={() => attempt(() => (nodes ? confirm(nodes) : show(selector)))}
      onClose={onClose}
    >
      <Labelled
        label="Label selector"
        help="As for kubectl: pool=web, or kubernetes.io/hostname in (a, b)."
      >
        {(control) => <TextInput {...control} mono value={selector} onChange={setSelector} />}
      </Labelled>
      {nodes ? (
        <ul className={styles.lines} aria-label="Selected nodes">
          {nodes.map((name) => (
            <li key={name}>{name}</li>
          ))}
        </ul>
      ) : (
        view.suggestions.length > 0 && (
          <fieldset className={styles.suggestions}>
            <legend>These select as many nodes as the group has</legend>
            {view.suggestions.map((label) => (
              <Button key={label} size="small" onClick={() => attempt(() => show(label))}>
                <code>{label}</code>
              </Button>
            ))}
          </fieldset>
        )
      )}
    </FormDialog>
  );
}
