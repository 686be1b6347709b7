import { ChevronRight } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import styles from "./ScreenHeader.module.css";

type Props = {
  /** Drawn before the crumbs, such as a cloud's mark and an account's colour. */
  marks?: ReactNode;
  crumbs?: readonly { label: string; onClick?: () => void }[];
  title?: ReactNode;
  /** The actions, on the right. */
  children?: ReactNode;
};

/** Plain crumbs for the names that there are. */
export function crumbsOf(...names: (string | null | undefined)[]) {
  return names.flatMap((label) => (label ? { label } : []));
}

export function ScreenHeader({ marks, crumbs = [], title, children }: Props) {
  return (
    <header className={styles.header}>
      {marks}
      {crumbs.map(({ label, onClick }, depth) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: names repeat, and a crumb is its depth
        <Fragment key={depth}>
          {onClick ? (
            <button type="button" className={styles.crumb} title={label} onClick={onClick}>
              {label}
            </button>
          ) : (
            <span className={styles.crumb} title={label}>
              {label}
            </span>
          )}
          {(title || depth < crumbs.length - 1) && <ChevronRight className={styles.step} />}
        </Fragment>
      ))}
      {title && <h1 className={styles.title}>{title}</h1>}
      <div className={styles.actions}>{children}</div>
    </header>
  );
}
