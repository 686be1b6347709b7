import { open } from "@tauri-apps/plugin-dialog";
import { useState } from "react";
import { useAttempt } from "../../backend/useAttempt";
import { commands, type LinkView, type StateProgram } from "../../bindings";
import { FormDialog, Labelled, PathInput, Segmented } from "../../parts";
import layout from "../../parts/Form.module.css";
import styles from "./Code.module.css";

const SOURCES = [
  { value: "file", label: "File" },
  { value: "directory", label: "Working directory" },
] as const;

const PROGRAMS = [
  { value: "either", label: "As its lock file says" },
  { value: "terraform", label: "terraform" },
  { value: "tofu", label: "tofu" },
] as const;

const HELP = {
  file: "A .tfstate, or the output of show -json or pulumi stack export. It is read again whenever it changes.",
  directory:
    "For remote or encrypted state. Nodeyard runs show -json there, which starts its providers: now, and whenever you refresh it.",
};

type Props = { onLinked: (link: LinkView) => void; onClose: () => void };

export function LinkDialog({ onLinked, onClose }: Props) {
  const [source, setSource] = useState<keyof typeof HELP>("file");
  const [program, setProgram] = useState<StateProgram | "either">("either");
  const [path, setPath] = useState("");
  const { busy, failure, attempt } = useAttempt();
  const directory = source === "directory";

  async function link() {
    onLinked(await commands.linkState(path.trim(), program === "either" ? null : program));
    onClose();
  }

  return (
    <FormDialog
      title="Link a state"
      description="Nodeyard keeps only the settings of node groups from it, and never writes to it."
      submit="Link"
      lacks={path.trim() ? null : `Choose a ${source} first.`}
      busy={busy}
      failure={failure}
      onSubmit={() => attempt(link)}
      onClose={onClose}
    >
      <Segmented
        className={styles.formats}
        label="Source"
        options={SOURCES}
        value={source}
        onChange={setSource}
      />
      <Labelled label="Path" help={HELP[source]}>
        {(control) => (
          <PathInput
            {...control}
            autoFocus
            value={path}
            onChange={setPath}
            onChoose={() => attempt(async () => setPath((await open({ directory })) ?? path))}
          />
        )}
      </Labelled>
      {directory && (
        <div className={layout.field}>
          <span className={layout.label}>Program</span>
          <Segmented
            className={styles.formats}
            label="Program"
            options={PROGRAMS}
            value={program}
            onChange={setProgram}
          />
        </div>
      )}
    </FormDialog>
  );
}
