import type { Account } from "../../bindings";
import { closePrompt } from "../../navigation";
import { Banner, Button, Dialog } from "../../parts";

/** Follows a sign-in whose credential could not be stored. */
export function HeldInMemory({ account: { name, keeping } }: { account: Account }) {
  return (
    <Dialog
      title={`${name} is signed in until you quit`}
      width={540}
      onClose={closePrompt}
      footer={
        <Button variant="primary" onClick={closePrompt}>
          Continue
        </Button>
      }
    >
      <Banner tone="attention" title="The credential is held in memory only.">
        {keeping.place === "memory" && keeping.why}
      </Banner>
      <p>
        Nodeyard will ask for it again next time, and keeps the fleet, drafts and runs. To stay
        signed in, unlock a keyring and sign in again, or link to the file.
      </p>
    </Dialog>
  );
}
