import { useEffect, useState } from "react";
import type { FormField, FormSection, FormView, Section } from "../../bindings";
import { cx } from "../../lib/cx";
import { countOf } from "../../lib/numbers";
import { Button, Fold } from "../../parts";
import { problemsOf, UNTOUCHED } from "./draft";
import { FieldRow } from "./FieldRow";
import styles from "./FormScreen.module.css";
import type { Editing } from "./useDraft";

const USUALLY_EDITED: Section[] = ["template", "scale", "labels"];
const idOf = (section: Section) => `section-${section}`;
const standsOut = (view: FormField) => view.edited || view.errors.length > 0;

function startsOpen({ section, fields }: FormSection, wanted?: Section) {
  const usual = USUALLY_EDITED.includes(section) && fields.some(({ locked }) => !locked);
  return fields.some(standsOut) || (wanted ? section === wanted : usual);
}

type Props = { editing: Editing; form: FormView };

/** The list of sections, and their fields beside it. */
export function FormSections({ editing, form, start }: Props & { start?: Section }) {
  const [target, setTarget] = useState({ section: start });
  const [current, setCurrent] = useState(start);
  const [open, setOpen] = useState(() =>
    form.sections.filter((it) => startsOpen(it, start)).map(({ section }) => section),
  );

  useEffect(() => {
    const fold = target.section && document.getElementById(idOf(target.section));
    fold?.scrollIntoView({ block: "start" });
    fold?.querySelector("button")?.focus({ preventScroll: true });
  }, [target]);

  function toggle(section: Section, wanted: boolean) {
    setOpen(wanted ? [...open, section] : open.filter((other) => other !== section));
  }

  const isWrong = ({ field, errors }: FormField) =>
    errors.length + problemsOf(editing.locals[field.id] ?? UNTOUCHED).length > 0;

  return (
    <div className={styles.sections}>
      <nav className={styles.index} aria-label="Sections">
        {form.sections.map(({ section, label, fields }) => {
          const changes = form.assessment.changes.filter((it) => it.section === section).length;
          const wrong = fields.some(isWrong);
          return (
            <button
              key={section}
              type="button"
              aria-current={section === current}
              onClick={() => {
                toggle(section, true);
                setTarget({ section });
              }}
            >
              {label}
              <span
                className={cx(styles.count, wrong && styles.wrong)}
                title={wrong ? "Has an error" : countOf(changes, "change")}
              >
                {wrong ? "!" : changes || ""}
              </span>
            </button>
          );
        })}
      </nav>
      <div className={styles.fields}>
        {form.sections.map((it) => (
          <section key={it.section} aria-label={it.label} onFocus={() => setCurrent(it.section)}>
            <Fold
              id={idOf(it.section)}
              title={it.label}
              summary={it.summary}
              open={open.includes(it.section)}
              onOpenChange={(wanted) => toggle(it.section, wanted)}
            >
              <Fields editing={editing} form={form} section={it} />
            </Fold>
          </section>
        ))}
      </div>
    </div>
  );
}

function Fields({ editing, form, section: { fields } }: Props & { section: FormSection }) {
  const [all, setAll] = useState(fields.every(({ field }) => field.rare));
  // A rare field that was touched stays in sight, even when it is typed back to what it was.
  const isCommon = (view: FormField) =>
    !view.field.rare || standsOut(view) || view.field.id in editing.locals;
  const hidden = all ? 0 : fields.filter((view) => !isCommon(view)).length;
  const ordered = [false, true].flatMap((rare) => fields.filter((it) => it.field.rare === rare));
  return (
    <div className={styles.rows}>
      {ordered
        .filter((view) => all || isCommon(view))
        .map((view) => (
          <FieldRow key={view.field.id} editing={editing} row={form.row} view={view} />
        ))}
      {hidden > 0 && (
        <Button variant="link" className={styles.more} onClick={() => setAll(true)}>
          Show {countOf(hidden, "more field")}
        </Button>
      )}
    </div>
  );
}
