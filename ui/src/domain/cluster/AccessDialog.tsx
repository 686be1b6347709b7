import { useQuery } from "@tanstack/react-query";
import { open } from "@tauri-apps/plugin-dialog";
import { useState } from "react";
import { queryClient } from "../../backend/client";
import { useAttempt } from "../../backend/useAttempt";
import { type AccessWay, commands, type Demands, type Ref } from "../../bindings";
import { countOf } from "../../lib/numbers";
import {
  Banner,
  Button,
  Checkbox,
  FormDialog,
  Labelled,
  PathInput,
  Segmented,
  Select,
  toast,
} from "../../parts";
import layout from "../../parts/Form.module.css";
import styles from "./Access.module.css";
import { clusterViewOf, refreshClusters } from "./queries";
import { SelectorDialog } from "./SelectorDialog";

type Props = { cluster: Ref; group?: Ref; onClose: () => void };

/** Sets up a cluster's access. With a group whose nodes cannot be matched, a selector follows. */
export function AccessDialog({ cluster, group, onClose }: Props) {
  const [changing, setChanging] = useState(false);
  const access = useQuery({
    queryKey: ["access", cluster],
    queryFn: () => commands.clusterAccess(cluster),
    gcTime: 0,
  });
  const view = useQuery(clusterViewOf(group));

  async function onSaved() {
    refreshClusters();
    await queryClient.invalidateQueries({ queryKey: ["access", cluster], exact: true });
    const standing = group && (await view.refetch()).data?.standing;
    if (standing && standing.type === "uncertain") setChanging(false);
    else onClose();
  }

  if (access.isPending) return null;
  if (group && view.data?.standing.type === "uncertain" && !changing) {
    const aside = <Button onClick={() => setChanging(true)}>Change access…</Button>;
    return <SelectorDialog group={group} view={view.data} aside={aside} onClose={onClose} />;
  }
  const saved = access.data?.way ?? { type: "off" };
  return <WayDialog cluster={cluster} saved={saved} onSaved={onSaved} onClose={onClose} />;
}

const WAYS = [
  { value: "cloud", label: "Account's credentials" },
  { value: "kubeconfig", label: "Kubeconfig context" },
] as const;

type WayProps = Omit<Props, "group"> & { saved: AccessWay; onSaved: () => Promise<void> };

function WayDialog({ cluster, saved, onSaved, onClose }: WayProps) {
  const [way, setWay] = useState<AccessWay>(saved.type === "off" ? { type: "cloud" } : saved);
  const [demands, setDemands] = useState<Demands | null>(null);
  const [trusted, setTrusted] = useState<string | null>(null);
  const { busy, failure, attempt, forget } = useAttempt();

  function change(next: AccessWay) {
    setWay(next);
    setDemands(null);
    forget();
  }

  function lacks() {
    if (way.type === "kubeconfig" && !way.context) return "Choose a context first.";
    return demands && trusted !== demands.digest ? "Say that you trust it first." : null;
  }

  async function save(way: AccessWay) {
    const outcome = await commands.setClusterAccess(cluster, { way, approved: trusted });
    if (outcome.type === "asks") return setDemands(outcome.demands);
    if (outcome.type === "on")
      toast(`Connected. The cluster has ${countOf(outcome.nodes, "node")}.`);
    await onSaved();
  }

  return (
    <FormDialog
      title="Cluster access"
      description="With access, Nodeyard shows nodes' readiness and pods, rehearses drains in Review, and drains when a plan that you apply says so."
      submit={demands ? "Allow and connect" : "Connect"}
      lacks={lacks()}
      busy={busy}
      failure={failure}
      aside={
        saved.type !== "off" && (
          <Button onClick={() => attempt(() => save({ type: "off" }))}>Turn off</Button>
        )
      }
      onSubmit={() => attempt(() => save(way))}
      onClose={onClose}
    >
      <Segmented
        className={styles.ways}
        label="Sign in with"
        options={WAYS}
        value={way.type === "off" ? null : way.type}
        onChange={(type) => change(type === "cloud" ? { type } : { type, file: null, context: "" })}
      />
      {way.type === "kubeconfig" ? (
        <ContextFields way={way} onChange={change} />
      ) : (
        <p className={layout.help}>
          The cloud supplies the cluster's address and a credential, which is held in memory only.
        </p>
      )}
      {demands && (
        <Banner tone="attention" title={`To sign in to ${demands.host}, the kubeconfig asks to:`}>
          <ul className={styles.lines} aria-label="What the kubeconfig asks for">
            {demands.lines.map((line) => (
              <li key={line}>{line}</li>
            ))}
          </ul>
          Nothing has run yet. If any of it changes, you are asked again.
        </Banner>
      )}
      {demands && (
        <Checkbox
          checked={trusted === demands.digest}
          onChange={(on) => setTrusted(on ? demands.digest : null)}
        >
          I trust this
        </Checkbox>
      )}
    </FormDialog>
  );
}

type Kubeconfig = Extract<AccessWay, { type: "kubeconfig" }>;

function ContextFields({
  way,
  onChange,
}: {
  way: Kubeconfig;
  onChange: (way: Kubeconfig) => void;
}) {
  const contexts = useQuery({
    queryKey: ["contexts", way.file],
    queryFn: () => commands.kubeconfigContexts(way.file),
    gcTime: 0,
  });
  const setFile = (file: string | null) => onChange({ ...way, file: file || null, context: "" });
  const none = contexts.data?.length === 0 && "The file has no contexts.";
  return (
    <>
      <Labelled
        label="Kubeconfig"
        help="Leave it empty for the one that kubectl uses. It is read on use, never copied."
      >
        {(control) => (
          <PathInput
            {...control}
            placeholder="~/.kube/config"
            value={way.file ?? ""}
            onChange={setFile}
            onChoose={async () => setFile((await open()) ?? way.file)}
          />
        )}
      </Labelled>
      <Labelled label="Context" help={contexts.error?.message ?? none}>
        {(control) => (
          <Select
            {...control}
            disabled={!contexts.data?.length}
            options={(contexts.data ?? []).map((name) => ({ value: name, label: name }))}
            value={way.context || null}
            onChange={(context) => onChange({ ...way, context })}
          />
        )}
      </Labelled>
    </>
  );
}
