import { type ReactNode, useId } from "react";
import { Banner } from "./Banner";
import { Button } from "./Button";
import { Dialog } from "./Dialog";
import styles from "./Form.module.css";

type Props = {
  title: string;
  description?: ReactNode;
  submit: string;
  onSubmit: () => void;
  /** What must be entered before it can be submitted. */
  lacks?: string | null;
  busy: boolean;
  failure: string | null;
  /** At the footer's far end. */
  aside?: ReactNode;
  width?: number;
  onClose: () => void;
  children?: ReactNode;
};

const reveal = (element: HTMLElement | null) => element?.scrollIntoView({ block: "nearest" });

/** A dialog that Enter submits, and that shows its failure under what was typed. */
export function FormDialog({ onClose, width = 540, ...props }: Props) {
  const { title, description, submit, onSubmit, lacks, busy, failure, aside, children } = props;
  const form = useId();
  const footer = (
    <>
      <span className={styles.aside}>{aside}</span>
      <Button onClick={onClose}>Cancel</Button>
      <Button
        type="submit"
        form={form}
        variant="primary"
        disabledBecause={busy ? "Waiting for an answer." : lacks}
      >
        {busy ? `${submit}…` : submit}
      </Button>
    </>
  );
  return (
    <Dialog title={title} description={description} width={width} onClose={onClose} footer={footer}>
      <form
        id={form}
        className={styles.form}
        aria-busy={busy}
        onSubmit={(event) => {
          event.preventDefault();
          onSubmit();
        }}
      >
        {children}
        {failure && (
          <div ref={reveal}>
            <Banner tone="failed">{failure}</Banner>
          </div>
        )}
      </form>
    </Dialog>
  );
}
