import { toastFailure } from "../../backend/client";
import { useGroup } from "../../backend/queries";
import { commands, type Ref } from "../../bindings";
import { GroupStatus } from "../../domain/GroupStatus";
import { countOf } from "../../lib/numbers";
import { showGroup } from "../../navigation";
import { Button, CopyText } from "../../parts";
import styles from "./Run.module.css";

/** The new groups of which one is the run's own. */
export function Candidates({ run, candidates }: { run: number; candidates: Ref[] }) {
  return (
    <ul className={styles.candidates} aria-label="New groups that match">
      {candidates.map((group) => (
        <Candidate key={group} run={run} group={group} />
      ))}
    </ul>
  );
}

function Candidate({ run, group }: { run: number; group: Ref }) {
  const row = useGroup(group).data?.row;
  return (
    <li>
      <CopyText text={row?.id ?? group} />
      {row && <GroupStatus row={row} />}
      <span>{row && row.nodes !== null && countOf(row.nodes, "node")}</span>
      <Button size="small" variant="quiet" onClick={() => showGroup(group)}>
        Open
      </Button>
      <Button size="small" onClick={() => commands.pickCreated(run, group).catch(toastFailure)}>
        It is this one
      </Button>
    </li>
  );
}
