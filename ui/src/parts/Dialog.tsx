import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { type ReactNode, useId, useState } from "react";
import { IconButton } from "./Button";
import styles from "./Dialog.module.css";

type Props = {
  title: string;
  description?: ReactNode;
  onClose: () => void;
  footer?: ReactNode;
  width?: number;
  children?: ReactNode;
};

/** Open while mounted. A stray click outside does not close it, so nothing typed is lost. */
export function Dialog({ title, description, onClose, footer, width = 480, children }: Props) {
  const [opener] = useState(() => document.activeElement);
  const descriptionId = useId();
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className={styles.scrim}>
          <Radix.Content
            className={styles.dialog}
            style={{ width }}
            aria-describedby={description ? descriptionId : undefined}
            onInteractOutside={(event) => event.preventDefault()}
            onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
          >
            <Radix.Title className={styles.title}>{title}</Radix.Title>
            <div className={styles.body}>
              {description && (
                <p id={descriptionId} className={styles.description}>
                  {description}
                </p>
              )}
              {children}
            </div>
            {footer && <footer className={styles.footer}>{footer}</footer>}
            {/* Last, so that the focus starts on the first field. */}
            <IconButton
              className={styles.close}
              icon={X}
              label="Close"
              tooltip={null}
              onClick={onClose}
            />
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}
