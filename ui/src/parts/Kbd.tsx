import type { ComponentProps } from "react";
import { cx } from "../lib/cx";
import styles from "./Kbd.module.css";

const MOD = navigator.userAgent.includes("Mac") ? "⌘" : "Ctrl";

/** A key cap. In `keys`, "Mod" stands for Ctrl or Cmd: "Mod K". */
export function Kbd({ keys, className, ...rest }: ComponentProps<"kbd"> & { keys: string }) {
  return (
    <kbd className={cx(styles.kbd, className)} {...rest}>
      {keys.replace("Mod", MOD)}
    </kbd>
  );
}
