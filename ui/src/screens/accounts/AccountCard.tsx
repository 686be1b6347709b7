import { RefreshCw } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { toastFailure } from "../../backend/client";
import { type AccountView, commands, type Keeping, type Setting } from "../../bindings";
import { AccountDot } from "../../domain/AccountMarks";
import { AccountState, syncNow } from "../../domain/AccountSync";
import { cx } from "../../lib/cx";
import { Age } from "../../lib/Moment";
import { countOf } from "../../lib/numbers";
import { prompt } from "../../navigation";
import { Banner, Button, Switch } from "../../parts";
import { ChangeClusters, ChangeScopes, RemoveAccount } from "./AccountDialogs";
import styles from "./Accounts.module.css";
import { ColourPicker } from "./ColourPicker";
import { MarkOfCloud, useCloud } from "./clouds";
import { plural } from "./ScopePicker";

export function AccountCard({ view, sought }: { view: AccountView; sought: boolean }) {
  const { account, status, syncedAt, complete, groups, problems } = view;
  const { name, settings } = account;
  const cloud = useCloud(account.cloud);
  const region = cloud?.regions.find(({ id }) => id === account.region);
  const noun = cloud?.scopeNoun ?? "scope";
  const [dialog, setDialog] = useState<"scopes" | "clusters" | "remove" | null>(null);
  const close = () => setDialog(null);
  const change = (setting: Setting) => commands.changeAccount(name, setting).catch(toastFailure);

  const card = useRef<HTMLElement>(null);
  useEffect(() => {
    if (sought) card.current?.scrollIntoView({ block: "nearest" });
  }, [sought]);

  return (
    <section ref={card} className={cx(styles.card, sought && styles.sought)} aria-label={name}>
      <header className={styles.header}>
        <MarkOfCloud cloud={account.cloud} />
        <AccountDot account={name} />
        <h2>{name}</h2>
        <AccountState status={status} />
        <div className={styles.actions}>
          <Button variant="quiet" icon={RefreshCw} onClick={() => syncNow(name)}>
            Sync now
          </Button>
          <Button
            variant={status === "signedOut" ? "primary" : "quiet"}
            onClick={() => prompt({ type: "signIn", account: name })}
          >
            Sign in again
          </Button>
          <Button variant="quiet" onClick={() => setDialog("remove")}>
            Remove
          </Button>
        </div>
      </header>
      {problems.map(({ scope, message }) => (
        <Banner key={`${scope} ${message}`} flush tone="attention">
          <strong>{scope}:</strong> {message}
        </Banner>
      ))}
      {status === "denied" && (
        <Banner flush>
          The account is signed in, but may read nothing here. In the cloud, give it a role that may
          list clusters and node groups, then sync. Or choose other {noun}s below.
        </Banner>
      )}
      <div className={styles.facts}>
        <dl>
          <Fact label="Cloud">
            {[cloud?.label ?? account.cloud, region?.label].filter(Boolean).join(" · ")}
            {account.endpoint && <code>{account.endpoint}</code>}
          </Fact>
          <Fact label="Sign-in">
            {account.method}
            {account.identity && <code>{account.identity}</code>}
          </Fact>
          <Fact label="Credential">
            <Kept keeping={account.keeping} />
          </Fact>
          <Fact label="Last synced">
            {syncedAt ? (
              <span>
                <Age since={syncedAt} /> ago
              </span>
            ) : (
              "Not yet"
            )}
          </Fact>
        </dl>
        <dl>
          <Fact label={plural(noun)}>
            {settings.scopes.map((scope) => scope.name ?? scope.id).join(", ")}
            <Button
              variant="link"
              aria-label={`Change ${noun}s`}
              onClick={() => setDialog("scopes")}
            >
              Change
            </Button>
          </Fact>
          {cloud?.namedClusters && (
            <Fact label="Clusters">
              {["Those that the cloud lists", ...settings.clusters].join(", ")}
              <Button variant="link" onClick={() => setDialog("clusters")}>
                Name clusters
              </Button>
            </Fact>
          )}
          <Fact label="Fleet">
            {complete && countOf(groups, "group")}
            {!complete && (groups > 0 ? `At least ${countOf(groups, "group")}` : "Not known yet")}
          </Fact>
          <Fact label="Colour">
            <ColourPicker
              value={settings.colour}
              onChange={(value) => change({ type: "colour", value })}
            />
          </Fact>
          <Fact label="Read-only">
            <Switch
              aria-label="Read-only"
              checked={settings.readOnly}
              onChange={(value) => change({ type: "readOnly", value })}
            />
            <span className={styles.note}>
              {settings.readOnly ? "Nodeyard changes nothing" : "Reviewed changes are sent"}
            </span>
          </Fact>
        </dl>
      </div>
      {dialog === "scopes" && <ChangeScopes account={account} noun={noun} onClose={close} />}
      {dialog === "clusters" && <ChangeClusters account={account} onClose={close} />}
      {dialog === "remove" && <RemoveAccount account={account} onClose={close} />}
    </section>
  );
}

function Fact({ label, children }: { label: string; children: ReactNode }) {
  return (
    <>
      <dt>{label}</dt>
      <dd>{children}</dd>
    </>
  );
}

function Kept({ keeping }: { keeping: Keeping }) {
  switch (keeping.place) {
    case "sealed":
      return "Encrypted, with its key in the OS keyring";
    case "memory":
      return (
        <>
          In memory only, until you quit
          {keeping.why && <span className={styles.note}>{keeping.why}</span>}
        </>
      );
    case "linked":
      return (
        <>
          Linked to {keeping.profile ? `profile ${keeping.profile} in` : "the file"}
          <code>{keeping.path}</code>
        </>
      );
  }
}
