import { useLayoutEffect, useRef } from "react";
import { type Drafting, fieldsOf } from "../form/draft";
import { FieldControl } from "../form/FieldRow";
import styles from "./Review.module.css";

/** The form's own controls for the rollout limits. They edit the draft under review. */
export function Limits({ editing, fields }: { editing: Drafting; fields: string[] }) {
  const box = useSteady();
  const { form, failure } = editing;
  if (!form) return <p className={styles.small}>The limits cannot be changed here. {failure}</p>;
  const views = fieldsOf(form).filter(({ field }) => fields.includes(field.id));
  if (views.length === 0) return null;
  return (
    <div ref={box} className={styles.limits}>
      {views.map((view) => (
        <fieldset key={view.field.id} aria-label={view.field.label}>
          <span>{view.field.label}</span>
          <FieldControl editing={editing} form={form} view={view} />
        </fieldset>
      ))}
    </div>
  );
}

/** Keeps an element that is in use in its place as the diff above it grows. WebKit would not. */
function useSteady() {
  const ref = useRef<HTMLDivElement>(null);
  const lastTop = useRef(0);
  useLayoutEffect(() => {
    const scroller = ref.current?.closest(`.${styles.plan}`);
    if (!ref.current || !scroller) return;
    const top = ref.current.getBoundingClientRect().top + scroller.scrollTop;
    if (ref.current.matches(":focus-within")) scroller.scrollTop += top - lastTop.current;
    lastTop.current = top;
  });
  return ref;
}
