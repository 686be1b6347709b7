import { type ReactNode, useState } from "react";
import { useAttempt } from "../backend/useAttempt";
import { FormDialog, Labelled, PathInput } from "../parts";

type Props = {
  title: string;
  description?: string;
  submit: string;
  /** Opens the system's file dialog. */
  choose: () => Promise<string | null>;
  onSubmit: (path: string) => Promise<void>;
  /** After a success, for what comes next to take its place. */
  staysOpen?: boolean;
  onClose: () => void;
  children?: ReactNode;
};

/** Asks for a path, typed or chosen, and closes once `onSubmit` has succeeded. */
export function FileDialog({ choose, onSubmit, staysOpen, children, ...dialog }: Props) {
  const [path, setPath] = useState("");
  const { busy, failure, attempt } = useAttempt();
  return (
    <FormDialog
      {...dialog}
      busy={busy}
      failure={failure}
      lacks={path.trim() ? null : "Choose a file first."}
      onSubmit={() =>
        attempt(() => onSubmit(path.trim()).then(staysOpen ? undefined : dialog.onClose))
      }
    >
      <Labelled label="File path">
        {(control) => (
          <PathInput
            {...control}
            value={path}
            onChange={setPath}
            onChoose={() => attempt(async () => setPath((await choose()) ?? path))}
          />
        )}
      </Labelled>
      {children}
    </FormDialog>
  );
}
