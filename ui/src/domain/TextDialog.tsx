import { type ReactNode, useState } from "react";
import { useAttempt } from "../backend/useAttempt";
import { FormDialog, Labelled, TextInput } from "../parts";

type Props = {
  title: string;
  description?: string;
  label: string;
  initial?: string;
  submit: string;
  /** The dialog closes once this has succeeded. */
  onSubmit: (text: string) => Promise<unknown>;
  onClose: () => void;
  /** Further fields. */
  children?: ReactNode;
};

/** Asks for one line of text, which the backend judges. */
export function TextDialog({ label, initial = "", onSubmit, children, ...dialog }: Props) {
  const [text, setText] = useState(initial);
  const { busy, failure, attempt } = useAttempt();
  return (
    <FormDialog
      {...dialog}
      width={440}
      busy={busy}
      failure={failure}
      onSubmit={() => attempt(() => onSubmit(text).then(dialog.onClose))}
    >
      <Labelled label={label}>
        {(control) => <TextInput {...control} value={text} onChange={setText} />}
      </Labelled>
      {children}
    </FormDialog>
  );
}
