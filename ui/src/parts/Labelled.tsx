import { type ReactNode, useId } from "react";
import styles from "./Form.module.css";

type Props = {
  label: string;
  help?: ReactNode;
  children: (control: { id: string; "aria-describedby": string | undefined }) => ReactNode;
};

/** A dialog's control, with its label above and its help below. */
export function Labelled({ label, help, children }: Props) {
  const id = useId();
  const helpId = help ? `${id}-help` : undefined;
  return (
    <div className={styles.field}>
      <label htmlFor={id} className={styles.label}>
        {label}
      </label>
      {children({ id, "aria-describedby": helpId })}
      {help && (
        <p id={helpId} className={styles.help}>
          {help}
        </p>
      )}
    </div>
  );
}
