import { ChevronRight } from "lucide-react";
import layout from "../../parts/Form.module.css";
import { MarkOfCloud } from "./clouds";
import styles from "./dialogs.module.css";
import { bring, useLocalProfiles } from "./files";

/** The profiles that the clouds' own tools keep here: of one cloud, or of all. */
export function LocalProfiles({ cloud }: { cloud?: string }) {
  const profiles = useLocalProfiles().filter((profile) => !cloud || profile.cloud === cloud);
  if (profiles.length === 0) return null;
  return (
    <section className={layout.field} aria-label="Already on this machine">
      <h3 className={layout.label}>Already on this machine</h3>
      <ul className={styles.list}>
        {profiles.map(({ cloud, path, profile, method, identity }) => (
          <li key={`${path} ${profile}`}>
            <button
              type="button"
              className={styles.profile}
              title={path}
              onClick={() => bring({ path, profile })}
            >
              <MarkOfCloud cloud={cloud} />
              <strong>{profile ?? identity ?? path.split(/[\\/]/).pop()}</strong>
              <span>{method}</span>
              <ChevronRight />
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
