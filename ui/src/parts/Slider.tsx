import { Slider as Radix } from "radix-ui";
import { cx } from "../lib/cx";
import styles from "./Slider.module.css";

type Props = {
  label: string;
  /** The stops, in rising order. */
  values: readonly number[];
  value: number;
  onChange: (value: number) => void;
  /** A stop to stress, such as the value before an edit. */
  mark?: number | null;
  unit?: string;
  /** How the value reads, if not as a number and its unit. */
  text?: string;
  className?: string;
};

const MOST_TICKS = 40;

/** A value between stops is drawn at the nearest one, and left as it is until the thumb moves. */
export function Slider({
  label,
  values,
  value,
  onChange,
  mark,
  unit = "",
  text = `${value} ${unit}`.trim(),
  className,
}: Props) {
  const distances = values.map((stop) => Math.abs(stop - value));
  const nearest = Math.max(0, distances.indexOf(Math.min(...distances)));
  return (
    <Radix.Root
      className={cx(styles.slider, className)}
      max={Math.max(1, values.length - 1)}
      value={[nearest]}
      onValueChange={([index = 0]) => onChange(values[index] ?? value)}
    >
      <Radix.Track className={styles.track}>
        <Radix.Range className={styles.range} />
      </Radix.Track>
      <span className={styles.ticks}>
        {values.length <= MOST_TICKS &&
          values.map((stop) => (
            <span key={stop} className={stop === mark ? styles.mark : styles.tick} />
          ))}
      </span>
      <Radix.Thumb className={styles.thumb} aria-label={label} aria-valuetext={text} />
    </Radix.Root>
  );
}
