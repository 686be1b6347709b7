import { useState } from "react";
import { useOverview } from "../../backend/queries";
import { useAttempt } from "../../backend/useAttempt";
import { type Account, commands, type Discovery, type SignIn } from "../../bindings";
import { closePrompt, go } from "../../navigation";
import {
  Button,
  FormDialog,
  Labelled,
  Segmented,
  Select,
  Status,
  Switch,
  TextInput,
  toast,
} from "../../parts";
import layout from "../../parts/Form.module.css";
import { ColourPicker, PALETTE } from "./ColourPicker";
import { CredentialPicker } from "./CredentialPicker";
import { useCloud, useClouds } from "./clouds";
import { HeldInMemory } from "./HeldInMemory";
import { NamedClusters, ScopePicker, useScopes, wordsOf } from "./ScopePicker";
import { useCredential } from "./useCredential";

type Tested = { signIn: SignIn; discovery: Discovery };

/** Two pages: a credential to test, then what to show of the account and what to call it. */
export function AddAccount() {
  const clouds = useClouds();
  const accounts = useOverview().data?.accounts.map((view) => view.account) ?? [];
  const { attempt, forget, ...progress } = useAttempt();
  const [tested, setTested] = useState<Tested | null>(null);
  const [unsaved, setUnsaved] = useState<Account | null>(null);
  const credential = useCredential({ cloud: clouds[0]?.id ?? "" }, back);
  const cloud = useCloud(tested?.signIn.cloud ?? credential.cloud);
  const noun = cloud?.scopeNoun ?? "";

  const scopes = useScopes([]);
  const [typedName, setTypedName] = useState<string | null>(null);
  const [clusters, setClusters] = useState("");
  const [readOnly, setReadOnly] = useState(false);
  const [colour, setColour] = useState(
    PALETTE.find((free) => accounts.every(({ settings }) => settings.colour !== free)) ?? "slate",
  );
  const hint = credential.offer?.profile ?? scopes.chosen[0]?.name ?? credential.cloud;
  const name = typedName ?? unusedName(hint, accounts);

  function back() {
    setTested(null);
    forget();
  }

  async function test() {
    const signIn = await credential.signIn();
    if (!signIn) return;
    const discovery = await commands.testSignIn(signIn);
    const { scopes: found, suggested } = discovery;
    scopes.setTicked(found.length === 1 ? found : found.filter(({ id }) => id === suggested));
    setTested({ signIn, discovery });
  }

  async function add(signIn: SignIn) {
    const settings = {
      scopes: scopes.chosen,
      clusters: cloud?.namedClusters ? wordsOf(clusters) : [],
      readOnly,
      colour,
    };
    const account = await commands.addAccount({ name, signIn, keep: credential.keep, ...settings });
    go({ screen: "fleet" });
    if (account.keeping.place === "memory") return setUnsaved(account);
    closePrompt();
    toast(`Added ${account.name}.`);
  }

  if (unsaved) return <HeldInMemory account={unsaved} />;
  if (!tested) {
    return (
      <FormDialog
        {...progress}
        title="Add an account"
        onClose={closePrompt}
        submit="Test connection"
        onSubmit={() => attempt(test)}
        lacks={credential.lacks}
        aside="Nothing is sent until you test."
      >
        <div className={layout.choice}>
          <span className={layout.label}>Cloud</span>
          <Segmented
            label="Cloud"
            value={credential.cloud}
            onChange={credential.chooseCloud}
            options={clouds.map(({ id, label }) => ({ value: id, label }))}
          />
        </div>
        {cloud && cloud.regions.length > 1 && (
          <div className={layout.choice}>
            <span className={layout.label}>Region</span>
            <Select
              aria-label="Region"
              value={credential.entered.region ?? ""}
              onChange={(region) => credential.enter({ region: region || null })}
              options={[
                { value: "", label: `As the credential says, or else ${cloud.regions[0]?.label}` },
                ...cloud.regions.map(({ id, label }) => ({ value: id, label })),
              ]}
            />
          </div>
        )}
        <CredentialPicker credential={credential} ways={["file", "token"]} />
      </FormDialog>
    );
  }
  return (
    <FormDialog
      {...progress}
      title="Add an account"
      onClose={closePrompt}
      submit="Add account"
      onSubmit={() => attempt(() => add(tested.signIn))}
      lacks={scopes.chosen.length === 0 ? `Choose a ${noun}, or type its id.` : null}
      aside={<Button onClick={back}>Back</Button>}
    >
      <Status tone="ready" role="status">
        {cloud?.label} accepted the sign-in.
      </Status>
      <ScopePicker
        noun={noun}
        offered={tested.discovery.scopes}
        unlisted={tested.discovery.denied}
        scopes={scopes}
      />
      {cloud?.namedClusters && <NamedClusters value={clusters} onChange={setClusters} />}
      <Labelled label="Name" help="Shown beside each of its groups. It cannot change later.">
        {(control) => (
          <div className={layout.inline}>
            <TextInput {...control} autoFocus value={name} onChange={setTypedName} />
            <ColourPicker value={colour} onChange={setColour} />
          </div>
        )}
      </Labelled>
      <Switch checked={readOnly} onChange={setReadOnly}>
        Read-only: Nodeyard changes nothing in this account
      </Switch>
    </FormDialog>
  );
}

function unusedName(hint: string, accounts: Account[]) {
  const stem = hint.replace(/[^\p{L}\p{N}]+/gu, "-");
  const taken = new Set(accounts.map(({ name }) => name));
  let name = stem;
  for (let number = 2; taken.has(name); number++) name = `${stem}-${number}`;
  return name;
}
