import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useAttempt } from "../../backend/useAttempt";
import { type Account, commands } from "../../bindings";
import { ConfirmDialog } from "../../domain/ConfirmDialog";
import { FormDialog, Status, toast } from "../../parts";
import { NamedClusters, ScopePicker, useScopes, wordsOf } from "./ScopePicker";

type Props = { account: Account; onClose: () => void };

export function ChangeScopes({ account, noun, onClose }: Props & { noun: string }) {
  const { name, settings } = account;
  const scopes = useScopes(settings.scopes);
  const { busy, failure, attempt } = useAttempt();
  const found = useQuery({
    queryKey: ["discover", name],
    queryFn: () => commands.discover(name),
    gcTime: 0,
  });
  const all = new Map([...settings.scopes, ...(found.data ?? [])].map((it) => [it.id, it]));

  async function save() {
    await commands.changeAccount(name, { type: "scopes", value: scopes.chosen });
    onClose();
  }

  return (
    <FormDialog
      title={`Choose the ${noun}s of ${name}`}
      description={`Groups in a ${noun} that you untick leave the fleet. Nothing changes in the cloud.`}
      submit="Save"
      onSubmit={() => attempt(save)}
      onClose={onClose}
      busy={busy}
      failure={failure}
      aside={found.isPending && <Status tone="changing">Listing {noun}s…</Status>}
    >
      <ScopePicker
        noun={noun}
        offered={[...all.values()]}
        unlisted={found.error?.message}
        scopes={scopes}
      />
    </FormDialog>
  );
}

export function ChangeClusters({ account: { name, settings }, onClose }: Props) {
  const [typed, setTyped] = useState(settings.clusters.join(", "));
  const { busy, failure, attempt } = useAttempt();

  async function save() {
    await commands.changeAccount(name, { type: "clusters", value: wordsOf(typed) });
    onClose();
  }

  return (
    <FormDialog
      title={`Name the clusters of ${name}`}
      submit="Save"
      onSubmit={() => attempt(save)}
      onClose={onClose}
      busy={busy}
      failure={failure}
    >
      <NamedClusters value={typed} onChange={setTyped} />
    </FormDialog>
  );
}

export function RemoveAccount({ account: { name }, onClose }: Props) {
  async function remove() {
    await commands.removeAccount(name);
    toast(`Removed ${name}.`);
    onClose();
  }

  return (
    <ConfirmDialog
      title={`Remove ${name}?`}
      description="Nodeyard forgets its credential and takes its groups out of the fleet. Its runs, history and drafts stay, and nothing changes in the cloud."
      onClose={onClose}
      confirm="Remove account"
      onConfirm={remove}
    />
  );
}
