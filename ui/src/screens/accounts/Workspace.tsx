// The workspace file: handing one's own over, and merging someone else's.

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { open, save } from "@tauri-apps/plugin-dialog";
import { useState } from "react";
import { messageOf } from "../../backend/client";
import { useOverview } from "../../backend/queries";
import { useAttempt } from "../../backend/useAttempt";
import {
  commands,
  type MergeChoices,
  type MergedAccount,
  type MergeItem,
  type MergeOutcome,
  type SharedKind,
} from "../../bindings";
import { FileDialog } from "../../domain/FileDialog";
import { countOf } from "../../lib/numbers";
import { Checkbox, FormDialog, Select, toast } from "../../parts";
import { useCloud } from "./clouds";
import styles from "./Workspace.module.css";

type Closing = { onClose: () => void };

const filters = [{ name: "Workspace", extensions: ["json"] }];
const MOST_NAMES = 8;
const AWAIT = "";
const OUTCOMES: Record<MergeOutcome, string> = {
  added: "New",
  extended: "Attached to more",
  replaced: "Replaces yours",
  kept: "Yours differs, and stays",
  waiting: "Waits for its account",
  same: "Already here",
};
const KINDS: Record<SharedKind, string> = {
  scope: "scope",
  cluster: "cluster",
  nickname: "nickname",
  view: "view",
  preset: "preset",
  changeWindow: "change window",
  freeze: "freeze",
};

export function ExportWorkspace({ onClose }: Closing) {
  return (
    <FileDialog
      title="Export the workspace"
      description="The file holds your accounts' folders and projects, nicknames, views, presets, change windows and freezes. It holds no credential or sensitive value."
      submit="Export"
      choose={() => save({ title: "Export the workspace", defaultPath: "workspace.json", filters })}
      onSubmit={async (path) => {
        await commands.exportWorkspace(path);
        toast(`Exported the workspace to ${path}.`);
      }}
      onClose={onClose}
    />
  );
}

export function MergeWorkspace({ onClose }: Closing) {
  const [path, setPath] = useState<string | null>(null);
  if (path) return <MergePreview path={path} onClose={onClose} />;
  return (
    <FileDialog
      title="Merge a workspace"
      description="You see what it holds before anything is merged."
      submit="Continue"
      staysOpen
      choose={() => open({ title: "Choose a workspace", filters })}
      onSubmit={async (chosen) => {
        await commands.mergeWorkspace(chosen, { accounts: {}, replace: false, dryRun: true });
        setPath(chosen);
      }}
      onClose={onClose}
    />
  );
}

function MergePreview({ path, onClose }: Closing & { path: string }) {
  const [accounts, setAccounts] = useState<MergeChoices["accounts"]>({});
  const [replace, setReplace] = useState(false);
  const { busy, failure, attempt } = useAttempt();
  const { data, error, isFetching } = useQuery({
    queryKey: ["merge", path, accounts, replace],
    queryFn: () => commands.mergeWorkspace(path, { accounts, replace, dryRun: true }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const items = data?.items ?? [];
  const clashes = items.some(({ outcome }) => outcome === "kept" || outcome === "replaced");

  async function merge() {
    await commands.mergeWorkspace(path, { accounts, replace, dryRun: false });
    toast("Merged the workspace.");
    onClose();
  }

  return (
    <FormDialog
      title="Merge a workspace"
      description="Nothing of yours is removed, and nothing changes in any cloud."
      submit="Merge"
      width={620}
      lacks={isFetching ? "The file is being read." : null}
      busy={busy}
      failure={failure ?? (error && messageOf(error))}
      onSubmit={() => attempt(merge)}
      onClose={onClose}
    >
      {data && data.accounts.length > 0 && (
        <div className={styles.pairs}>
          <small>Account in the file</small>
          <small>Stands for your</small>
          {data.accounts.map((account) => (
            <Pairing
              key={account.name}
              account={account}
              onChange={(own) => setAccounts({ ...accounts, [account.name]: own || null })}
            />
          ))}
        </div>
      )}
      {(Object.keys(OUTCOMES) as MergeOutcome[]).map((outcome) => (
        <Outcome
          key={outcome}
          title={OUTCOMES[outcome]}
          items={items.filter((item) => item.outcome === outcome)}
        />
      ))}
      {clashes && (
        <Checkbox checked={replace} onChange={setReplace}>
          Take the file's where both have one of the same name
        </Checkbox>
      )}
    </FormDialog>
  );
}

function Pairing({
  account,
  onChange,
}: {
  account: MergedAccount;
  onChange: (own: string) => void;
}) {
  const overview = useOverview().data;
  const cloud = useCloud(account.cloud);
  const own = overview?.accounts.filter((view) => view.account.cloud === account.cloud) ?? [];
  const options = own.map(({ account: { name } }) => ({ value: name, label: name }));
  return (
    <>
      <span>
        <strong>{account.name}</strong> <small>{cloud?.label}</small>
      </span>
      <Select
        aria-label={`Your account for ${account.name}`}
        value={account.into.join(", ")}
        options={[...options, { value: AWAIT, label: "None yet: wait until I add it" }]}
        onChange={onChange}
      />
    </>
  );
}

function Outcome({ title, items }: { title: string; items: MergeItem[] }) {
  if (items.length === 0) return null;
  const kinds = [...new Set(items.map(({ kind }) => kind))];
  return (
    <section className={styles.outcome} aria-label={title}>
      <h3>{title}</h3>
      {kinds.map((kind) => {
        const names = items.filter((item) => item.kind === kind).map(({ name }) => name);
        return (
          <p key={kind}>
            <small>{countOf(names.length, KINDS[kind])}</small>
            <span>
              {names.slice(0, MOST_NAMES).join(", ") + (names.length > MOST_NAMES ? ", …" : "")}
            </span>
          </p>
        );
      })}
    </section>
  );
}
