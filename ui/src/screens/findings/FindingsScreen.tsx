import { BellOff, CircleCheck } from "lucide-react";
import { useState } from "react";
import { useAccounts } from "../../backend/queries";
import type { Finding, FindingFilter, FindingSection } from "../../bindings";
import { formatCount } from "../../lib/numbers";
import { go, review } from "../../navigation";
import { Button, ScreenHeader, Segmented, StatusIcon } from "../../parts";
import lists from "../lists/Lists.module.css";
import { FilterBar, More, Scroller, Subject } from "../lists/parts";
import { NoGroupInView, Nothing, Unread, Unsynced } from "../lists/States";
import { fixAll, only, toggle, useFilter, useFindings } from "./actions";
import styles from "./Findings.module.css";

const FIRST_SHOWN = 8;
const PAGE = 50;

export function FindingsScreen() {
  const filter = useFilter();
  const { query, dismissed } = filter;
  const { data, error, refetch } = useFindings(filter, FIRST_SHOWN);
  const accounts = useAccounts();
  const synced = accounts.every(({ status }) => status === "synced");
  const calm = synced ? "Nothing needs attention" : "No findings in what has been read";
  // With nothing read, an empty list would pass for good news.
  const unread =
    data?.sections.length === 0 && !synced && accounts.every(({ groups }) => groups === 0);
  const counted = (word: string, count?: number) =>
    count ? `${word} ${formatCount(count)}` : word;
  return (
    <>
      <ScreenHeader title="Findings" />
      <FilterBar query={query} onChange={(query) => useFilter.setState({ query })}>
        <Segmented
          label="Show"
          value={dismissed ? "dismissed" : "open"}
          onChange={(shown) => useFilter.setState({ dismissed: shown === "dismissed" })}
          options={[
            { value: "open", label: counted("Open", data?.open) },
            { value: "dismissed", label: counted("Dismissed", data?.dismissed) },
          ]}
        />
      </FilterBar>
      <Scroller className={styles.findings}>
        <Unread what="The findings" query={{ data, error, refetch }} />
        {unread && <NoGroupInView />}
        {data?.sections.length === 0 && !unread && (
          <Nothing
            icon={dismissed ? BellOff : CircleCheck}
            title={dismissed ? "Nothing is dismissed" : calm}
            onClear={query ? () => useFilter.setState({ query: "" }) : null}
            action={<Button onClick={() => go({ screen: "fleet" })}>Open the fleet</Button>}
          >
            {dismissed
              ? "A finding that you dismiss waits here, and returns if its reason changes."
              : "Every group and cluster is checked each time that it is read."}
          </Nothing>
        )}
        {data?.sections.map((section) => (
          <Section
            key={`${section.kind} ${dismissed}`}
            section={section}
            filter={{ ...filter, kind: section.kind }}
          />
        ))}
      </Scroller>
      {!unread && <Unsynced />}
    </>
  );
}

function Section({ section, filter }: { section: FindingSection; filter: FindingFilter }) {
  const { kind, title, risk, count, findings } = section;
  const [limit, setLimit] = useState(FIRST_SHOWN);
  const fixable = !filter.dismissed && section.joint;
  return (
    <section aria-label={title}>
      <header className={lists.band}>
        <StatusIcon tone={filter.dismissed ? "idle" : kind === "failed" ? "failed" : "attention"} />
        <h2>
          {title} <span className={styles.count}>{formatCount(count)}</span>
        </h2>
        <p>{risk}</p>
        <div className={lists.actions}>
          {fixable && (
            <Button size="small" onClick={() => fixAll(filter)}>
              Fix all
            </Button>
          )}
          {count > 1 && (
            <Button size="small" variant="quiet" onClick={() => toggle(filter)}>
              {filter.dismissed ? "Restore all" : "Dismiss all"}
            </Button>
          )}
        </div>
      </header>
      {limit > FIRST_SHOWN ? (
        <Longer filter={filter} limit={limit} first={findings} />
      ) : (
        <Rows findings={findings} />
      )}
      {count > limit && (
        <More onClick={() => setLimit(limit + PAGE)}>Show more of {formatCount(count)}</More>
      )}
    </section>
  );
}

function Longer({
  filter,
  limit,
  first,
}: {
  filter: FindingFilter;
  limit: number;
  first: Finding[];
}) {
  return <Rows findings={useFindings(filter, limit).data?.sections[0]?.findings ?? first} />;
}

function Rows({ findings }: { findings: Finding[] }) {
  return (
    <ul>
      {findings.map((finding) => {
        const { ref, reason, fix, dismissed } = finding;
        return (
          <li key={ref} className={lists.row}>
            <Subject of={finding} />
            <p>{reason}</p>
            <div className={lists.actions}>
              {fix && (
                <Button size="small" onClick={() => review(fix.errand)}>
                  {fix.label}
                </Button>
              )}
              <Button size="small" variant="quiet" onClick={() => toggle(only(finding))}>
                {dismissed ? "Restore" : "Dismiss"}
              </Button>
            </div>
          </li>
        );
      })}
    </ul>
  );
}
