import { X } from "lucide-react";
import { create } from "zustand";
import { Button, IconButton } from "./Button";
import { StatusIcon, type Tone } from "./Status";
import styles from "./Toasts.module.css";

type Options = { tone?: Tone; stays?: boolean; action?: { label: string; run: () => void } };
type Toast = Options & { text: string };

const LIFE_MS = 6000;
const useToasts = create<Toast[]>(() => []);

function dismiss(gone: Toast) {
  useToasts.setState((toasts) => toasts.filter((toast) => toast !== gone), true);
}

/**
 * Shows a short notice, in place of any with the same text, and returns what withdraws it.
 * A failure stays until dismissed.
 */
export function toast(text: string, options: Options = {}) {
  const added = { text, ...options };
  useToasts.setState((toasts) => [...toasts.filter((toast) => toast.text !== text), added], true);
  const withdraw = () => dismiss(added);
  if (options.tone !== "failed" && !options.stays) setTimeout(withdraw, LIFE_MS);
  return withdraw;
}

/** Withdraws the notices that offer an action, once what they would act on has gone. */
export function withdrawOffers() {
  useToasts.setState((toasts) => toasts.filter(({ action }) => !action), true);
}

/** The newest notice, for the keyboard to act on. */
export function useLatestToast() {
  const latest = useToasts((toasts) => toasts.at(-1));
  return latest && { ...latest, dismiss: () => dismiss(latest) };
}

/** A ref for what stands at a screen's foot: notices float above it. */
export function keepClearOfToasts(element: HTMLDivElement) {
  const { style } = document.body;
  const observer = new ResizeObserver(() =>
    style.setProperty("--under-toasts", `${element.offsetHeight}px`),
  );
  observer.observe(element);
  return () => {
    observer.disconnect();
    style.removeProperty("--under-toasts");
  };
}

/** Mounted once, at the root. */
export function Toasts() {
  return (
    <section className={styles.toasts} aria-label="Notices" aria-live="polite">
      {useToasts().map((toast) => (
        <div
          key={toast.text}
          className={styles.toast}
          role={toast.tone === "failed" ? "alert" : "status"}
        >
          <StatusIcon tone={toast.tone ?? "ready"} />
          <p className={styles.text}>{toast.text}</p>
          {toast.action && (
            <Button
              size="small"
              onClick={() => {
                dismiss(toast);
                toast.action?.run();
              }}
            >
              {toast.action.label}
            </Button>
          )}
          <IconButton size="small" icon={X} label="Dismiss" onClick={() => dismiss(toast)} />
        </div>
      ))}
    </section>
  );
}
