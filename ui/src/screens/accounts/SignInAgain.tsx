import { useState } from "react";
import { useAttempt } from "../../backend/useAttempt";
import { type Account, type AccountView, commands } from "../../bindings";
import { closePrompt } from "../../navigation";
import { Banner, Button, FormDialog, toast } from "../../parts";
import { CredentialPicker } from "./CredentialPicker";
import { HeldInMemory } from "./HeldInMemory";
import { useCredential, type Way } from "./useCredential";

type Props = { view: AccountView; inSandbox: boolean };

export function SignInAgain({ view: { account, problems }, inSandbox }: Props) {
  const { name, keeping } = account;
  // A password is of no use alone once the credential beside it has left memory.
  const passwordWillDo = account.needsPassword && keeping.place !== "memory";
  const ways: Way[] = passwordWillDo ? ["password", "file", "token"] : ["file", "token"];
  const credential = useCredential({
    cloud: account.cloud,
    way: ways[0],
    endpoint: account.endpoint ?? "",
    ...(keeping.place === "linked" && {
      linked: true,
      path: keeping.path,
      profile: keeping.profile,
    }),
  });
  const { attempt, forget: _, ...progress } = useAttempt();
  const [unsaved, setUnsaved] = useState<Account | null>(null);

  async function signIn() {
    const { way, password, endpoint } = credential.entered;
    const given =
      way === "password"
        ? { source: null, password, endpoint: endpoint.trim() || null }
        : await credential.signIn();
    if (!given) return;
    const renewed = await commands.signInAgain(name, { ...given, keep: credential.keep });
    if (renewed.keeping.place === "memory") return setUnsaved(renewed);
    closePrompt();
    toast(`Signed in to ${name}.`);
  }

  async function retry() {
    await commands.syncNow(name);
    closePrompt();
    toast(`Trying ${name} again.`, { tone: "changing" });
  }

  if (unsaved) return <HeldInMemory account={unsaved} />;
  const cause = problems.find(({ code }) => code === "signedOut")?.message;
  const shared = {
    ...progress,
    onClose: closePrompt,
    title: `Sign in to ${name}`,
    description: "Its drafts and runs are kept, and waiting runs go on once you are signed in.",
  };
  if (inSandbox) {
    return (
      <FormDialog {...shared} submit="Try again" onSubmit={() => attempt(retry)}>
        <Banner title="The sandbox keeps its own credentials.">{cause}</Banner>
      </FormDialog>
    );
  }
  return (
    <FormDialog
      {...shared}
      submit="Sign in"
      onSubmit={() => attempt(signIn)}
      lacks={credential.lacks}
      aside={
        <Button
          tooltip="With the same credential, after you unlock the keyring or renew a session."
          onClick={() => attempt(retry)}
        >
          Try again
        </Button>
      }
    >
      {cause && <Banner tone="attention">{cause}</Banner>}
      <CredentialPicker credential={credential} ways={ways} />
    </FormDialog>
  );
}
