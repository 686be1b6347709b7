import type { Plan, Request } from "../../bindings";
import { CopyText, Fold } from "../../parts";
import styles from "./Review.module.css";

/** The writes in order, each with the request that makes it. */
export function Steps({ plan, outdated }: { plan: Plan; outdated: boolean }) {
  const steps = plan.stages.flatMap(({ lanes }) => lanes).flatMap(({ steps }) => steps);
  const several = steps.length > 1;
  return (
    <section className={styles.part} aria-label="Steps" aria-busy={outdated}>
      {several && <h2>{steps.length} steps, one after another</h2>}
      <ol className={styles.steps}>
        {steps.map(({ id, title, preview }, index) => (
          <li key={id}>
            {several && (
              <p>
                {index + 1}. {title}
              </p>
            )}
            {preview && <ExactRequest request={preview} />}
          </li>
        ))}
      </ol>
    </section>
  );
}

function ExactRequest({ request: { method, path, body } }: { request: Request }) {
  const line = `${method} ${path}`;
  const text = body === null ? line : `${line}\n\n${body}`;
  return (
    <div className={styles.request}>
      <Fold variant="box" title="Exact request" summary={<code>{line}</code>}>
        <pre>{text}</pre>
      </Fold>
      <span className={styles.copy}>
        <CopyText text={text} label="request">
          {null}
        </CopyText>
      </span>
    </div>
  );
}
