import { Check, Copy } from "lucide-react";
import { type MouseEvent, type ReactNode, useState } from "react";
import styles from "./CopyText.module.css";
import { toast } from "./Toasts";

type Props = {
  text: string;
  /** What the text is, if it is too long to read out: "request". */
  label?: string;
  /** Shown in place of the text; null leaves the icon alone. */
  children?: ReactNode;
};

export function CopyText({ text, label = text, children = text }: Props) {
  const [copied, setCopied] = useState(false);

  async function copy(event: MouseEvent) {
    event.stopPropagation();
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
      setTimeout(() => setCopied(false), 1500);
    } catch (error) {
      toast(`Nothing was copied. ${error}`, { tone: "failed" });
    }
  }

  return (
    <button
      type="button"
      className={styles.copy}
      aria-label={copied ? "Copied" : `Copy ${label}`}
      onClick={copy}
    >
      {children && <code>{children}</code>}
      {copied ? <Check className={styles.copied} /> : <Copy />}
    </button>
  );
}
