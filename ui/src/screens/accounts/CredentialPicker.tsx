import { open } from "@tauri-apps/plugin-dialog";
import { FileKey } from "lucide-react";
import { toastFailure } from "../../backend/client";
import { cx } from "../../lib/cx";
import {
  Banner,
  Button,
  Checkbox,
  Fold,
  Labelled,
  Segmented,
  Select,
  Status,
  TextInput,
} from "../../parts";
import layout from "../../parts/Form.module.css";
import { useCloud } from "./clouds";
import styles from "./dialogs.module.css";
import { bring, useFiles } from "./files";
import { LocalProfiles } from "./LocalProfiles";
import type { Credential, Way } from "./useCredential";

const WAYS = { password: "Password", file: "File", token: "Token" };

type Props = { credential: Credential };

export function CredentialPicker({ credential, ways }: Props & { ways: Way[] }) {
  const { entered, enter, offer } = credential;
  const cloud = useCloud(credential.cloud);
  return (
    <>
      <div className={layout.choice}>
        <span className={layout.label}>Sign in with</span>
        <Segmented
          label="Sign in with"
          value={entered.way}
          onChange={(way) => enter({ way })}
          options={ways.map((value) => ({ value, label: WAYS[value] }))}
        />
      </div>
      {entered.way === "file" && <FilePicker credential={credential} />}
      {entered.way === "token" && (
        <Labelled label="Token" help={cloud?.tokenHelp}>
          {(control) => (
            <TextInput
              {...control}
              type="password"
              value={entered.token}
              onChange={(token) => enter({ token })}
            />
          )}
        </Labelled>
      )}
      {(entered.way === "password" || offer?.needsPassword) && (
        <Labelled label="Password">
          {(control) => (
            <TextInput
              {...control}
              type="password"
              autoFocus={entered.way === "password"}
              value={entered.password}
              onChange={(password) => enter({ password })}
            />
          )}
        </Labelled>
      )}
      <Advanced credential={credential} />
    </>
  );
}

async function chooseFile() {
  const path = await open({ title: "Choose a credential file" });
  if (path) bring({ path, profile: null });
}

function FilePicker({ credential }: Props) {
  const { entered, enter, offer, offers, fileProblem } = credential;
  const cloud = useCloud(credential.cloud);
  const hovering = useFiles((files) => files.hovering);
  return (
    <>
      <div className={cx(styles.drop, hovering && styles.hovering)}>
        <p className={layout.help}>{cloud?.fileHelp}</p>
        <div className={layout.inline}>
          <TextInput
            aria-label="File path"
            placeholder="Drop the file here, or type its path"
            icon={FileKey}
            invalid={Boolean(fileProblem)}
            value={entered.path}
            onChange={(path) => enter({ path, typingPath: true })}
          />
          <Button onClick={() => chooseFile().catch(toastFailure)}>Choose a file…</Button>
        </div>
        <div className={styles.found} role="status">
          {offer && (
            <Status tone="ready">
              {[offer.method, offer.identity].filter(Boolean).join(" · ")}
            </Status>
          )}
        </div>
      </div>
      {fileProblem && <Banner tone="failed">{fileProblem}</Banner>}
      {offers.length > 1 && (
        <Labelled label="Profile">
          {(control) => (
            <Select
              {...control}
              value={offer?.profile ?? null}
              onChange={(profile) => enter({ profile })}
              options={offers.map(({ profile, method }) => ({
                value: profile ?? "",
                label: profile ?? "Default",
                hint: method,
              }))}
            />
          )}
        </Labelled>
      )}
      {!entered.path && <LocalProfiles cloud={credential.cloud} />}
    </>
  );
}

function Advanced({ credential }: Props) {
  const { entered, enter, offer } = credential;
  const cloud = useCloud(credential.cloud);
  const mustLink = offer?.holdsSecret === false;
  const linked = mustLink || credential.keep === "linked";
  const summary = [entered.endpoint, linked && "Linked to the file"].filter(Boolean).join(" · ");
  return (
    <Fold variant="box" title="Advanced" summary={summary}>
      <div className={layout.form}>
        <Labelled label="Endpoint" help={cloud?.endpointHelp}>
          {(control) => (
            <TextInput
              {...control}
              mono
              value={entered.endpoint}
              onChange={(endpoint) => enter({ endpoint })}
            />
          )}
        </Labelled>
        {entered.way === "file" && (
          <div className={layout.field}>
            <Checkbox checked={linked} disabled={mustLink} onChange={(linked) => enter({ linked })}>
              Link to the file instead of storing it
            </Checkbox>
            <p className={layout.help}>
              {mustLink
                ? "This file holds no secret to store, so it is always linked."
                : "Nodeyard reads it on use, so it must stay where it is. A password is not kept."}
            </p>
          </div>
        )}
      </div>
    </Fold>
  );
}
