// The ways into a guided replacement.

import { ArrowRightLeft } from "lucide-react";
import { toastFailure } from "../../backend/client";
import { useAttempt } from "../../backend/useAttempt";
import { commands, type FormView, type Ref } from "../../bindings";
import { go, showGroup } from "../../navigation";
import { Banner, Button } from "../../parts";
import { type Draft, inTurn } from "./draft";

/** Opens the form of a copy that is to replace the group. It starts with the group's saved edits. */
export async function beginReplacing(group: Ref, field?: string) {
  try {
    const successor = await inTurn(() => commands.beginSuccessor(group, []));
    go({ screen: "form", group: successor, field });
  } catch (error) {
    toastFailure(error);
  }
}

type Props = { draft: Draft; group: Ref; field?: { id: string; label: string } };

/** Beside a field that needs a new group, or with none, for a whole draft that does. */
export function ReplaceButton({ draft, group, field }: Props) {
  const { busy, attempt } = useAttempt();
  return (
    <Button
      variant={field ? "link" : "default"}
      size={field ? "small" : "large"}
      icon={ArrowRightLeft}
      tooltip="Drafts a copy to take over from this group. Nothing is sent yet."
      disabledBecause={busy ? "Reading from the cloud…" : null}
      onClick={() =>
        attempt(async () => (await draft.settle()) && beginReplacing(group, field?.id))
      }
    >
      Replace the group{field && ` to change ${field.id === "scale" ? "the mode" : field.label}`}…
    </Button>
  );
}

export function Replacing({ form: { replaces } }: { form: FormView }) {
  if (!replaces) return null;
  return (
    <Banner
      flush
      title={`This group will replace ${replaces.name}`}
      action={
        <Button size="small" onClick={() => showGroup(replaces.ref)}>
          Open the old group
        </Button>
      }
    >
      Change what should differ. The new group is created first, and the old one is deleted only
      once it is empty.
    </Banner>
  );
}
