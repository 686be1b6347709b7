import styles from "./Marks.module.css";

/** Two letters for a cloud, with its name on hover. */
export function CloudMark({ letters, name }: { letters: string; name: string }) {
  return (
    <abbr className={styles.cloud} title={name}>
      {letters}
    </abbr>
  );
}

/** An account's colour. It goes beside the name, never in its place. */
export function ColourDot({ colour }: { colour: string }) {
  return <span className={styles.dot} style={{ backgroundColor: colour }} />;
}
