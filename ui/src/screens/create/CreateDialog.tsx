import { useQuery } from "@tanstack/react-query";
import { ChevronRight } from "lucide-react";
import { useState } from "react";
import { live, useGroup, usePresets, useProviders } from "../../backend/queries";
import { commands, type Kind, type Ref, type Row, type Seed } from "../../bindings";
import { ProviderMark } from "../../domain/AccountMarks";
import { NOUNS } from "../../domain/rows";
import { Age } from "../../lib/Moment";
import { closePrompt, go, type Start, useNavigation } from "../../navigation";
import { Elided, Labelled, Select, type SelectOption } from "../../parts";
import layout from "../../parts/Form.module.css";
import styles from "./Create.module.css";
import { PlaceDialog } from "./PlaceDialog";
import { usePlacePicker } from "./PlacePicker";

type Source = SelectOption<string> & { seed: Seed; provider?: string };

const BLANK: Source = {
  value: "",
  label: "Blank",
  hint: "The usual settings",
  seed: { type: "blank" },
};

function openForm(group: Ref) {
  closePrompt();
  go({ screen: "form", group });
}

/** What a new resource can start from: nothing, the group at hand, or a preset. */
function useSources(kind: Kind, atHand?: Row): Source[] {
  const presets = usePresets().data ?? [];
  const providers = useProviders();
  const copies = atHand ? [atHand] : [];
  return [
    BLANK,
    ...copies.map<Source>(({ ref, name, provider }) => ({
      value: `copy ${ref}`,
      label: `A copy of ${name}`,
      seed: { type: "like", resource: ref },
      provider,
    })),
    ...(kind === "group" ? presets : []).map<Source>(({ name, provider }) => ({
      value: `preset ${name}`,
      label: name,
      hint: `Preset for ${providers.find(({ id }) => id === provider)?.label}`,
      seed: { type: "preset", name },
      provider,
    })),
  ];
}

/** Picks a place and a seed, then opens the form. Nothing reaches the cloud before Review. */
export function CreateDialog({ start }: { start: Start }) {
  const { kind, like, preset } = start;
  const open = useGroup(useNavigation(({ openGroup }) => openGroup)).data?.row;
  const atHand = like ?? (open?.kind === kind && !preset ? open : undefined);
  const sources = useSources(kind, atHand);
  const [picked, setPicked] = useState(like ? `copy ${like.ref}` : `preset ${preset ?? ""}`);
  const source = sources.find(({ value }) => value === picked) ?? BLANK;
  const picker = usePlacePicker(kind, atHand, source.provider);
  const { chosen } = picker;
  const crosses = chosen && source.provider && chosen.provider !== source.provider;

  return (
    <PlaceDialog
      title={like ? `Clone ${like.name}` : `New ${NOUNS[kind]}`}
      picker={picker}
      onContinue={(place) => commands.beginDraft(kind, place, source.seed).then(openForm)}
      onClose={closePrompt}
    >
      {sources.length > 1 && (
        <Labelled
          label="Start from"
          help={
            crosses && "This is another kind of group. The form lists what does not carry over."
          }
        >
          {(control) => (
            <Select {...control} value={source.value} onChange={setPicked} options={sources} />
          )}
        </Labelled>
      )}
      {!like && !preset && <UnfinishedDrafts />}
    </PlaceDialog>
  );
}

function UnfinishedDrafts() {
  const { data: drafts = [] } = useQuery({
    queryKey: ["unfinishedDrafts"],
    queryFn: commands.unfinishedDrafts,
    gcTime: 0,
    ...live("fleet"),
  });
  if (drafts.length === 0) return null;
  return (
    <section className={layout.field} aria-label="Unfinished drafts">
      <h3 className={layout.label}>Or go on with a draft</h3>
      <ul className={styles.drafts}>
        {drafts.map(({ ref, name, account, provider, cluster, savedAt }) => (
          <li key={ref}>
            <button type="button" onClick={() => openForm(ref)}>
              <ProviderMark provider={provider} />
              <Elided text={name} />
              <small className={styles.where}>{cluster ?? account}</small>
              <small>
                <Age since={savedAt} /> ago
              </small>
              <ChevronRight />
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
