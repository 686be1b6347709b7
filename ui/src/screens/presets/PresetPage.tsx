import { Ellipsis, FileOutput, Plus, TextCursorInput, Trash2 } from "lucide-react";
import { useState } from "react";
import { useProviders } from "../../backend/queries";
import type { PresetView } from "../../bindings";
import { ProviderMark } from "../../domain/AccountMarks";
import { groupBy } from "../../lib/groupBy";
import { Time } from "../../lib/Moment";
import { create, go } from "../../navigation";
import {
  Banner,
  Button,
  Chip,
  IconButton,
  Menu,
  MenuItem,
  MenuSeparator,
  ScreenHeader,
} from "../../parts";
import frame from "../activity/Activity.module.css";
import group from "../group/Group.module.css";
import { DeletePreset, ExportPreset, RenamePreset } from "./PresetDialogs";
import styles from "./Presets.module.css";

const DIALOGS = { rename: RenamePreset, export: ExportPreset, delete: DeletePreset };

export function PresetPage({ preset }: { preset: PresetView }) {
  const { ref, name, provider, savedAt, settings, notes } = preset;
  const [dialog, setDialog] = useState<keyof typeof DIALOGS | null>(null);
  const Dialog = dialog && DIALOGS[dialog];
  const label = useProviders().find(({ id }) => id === provider)?.label;
  const fields = groupBy(settings, ({ field }) => field);

  return (
    <section className={frame.page} aria-label="Preset">
      <ScreenHeader marks={<ProviderMark provider={provider} />} title={name}>
        <Button onClick={() => go({ screen: "form", group: ref })}>Edit</Button>
        <Menu
          align="end"
          trigger={
            <IconButton variant="default" icon={Ellipsis} label="More actions" tooltip={null} />
          }
        >
          <MenuItem icon={TextCursorInput} onSelect={() => setDialog("rename")}>
            Rename…
          </MenuItem>
          <MenuItem icon={FileOutput} onSelect={() => setDialog("export")}>
            Export to a file…
          </MenuItem>
          <MenuSeparator />
          <MenuItem danger icon={Trash2} onSelect={() => setDialog("delete")}>
            Delete…
          </MenuItem>
        </Menu>
        <Button
          variant="primary"
          icon={Plus}
          onClick={() => create({ kind: "group", preset: name })}
        >
          Create a group
        </Button>
      </ScreenHeader>
      <div className={styles.body}>
        <div className={group.section}>
          <p className={styles.lead}>
            Made for {label}. Saved <Time at={savedAt} />.
          </p>
          {notes.length > 0 && (
            <Banner title="Not in this preset">
              <p className={group.lines}>{notes.join("\n")}</p>
            </Banner>
          )}
        </div>
        <section className={group.section} aria-label="Settings">
          <h3>Settings</h3>
          {settings.length === 0 && <p className={styles.lead}>None yet. Edit it to add some.</p>}
          <dl className={group.details}>
            {[...fields].map(([field, parts]) => (
              <div key={field}>
                <dt>{parts[0]?.label}</dt>
                <dd className={group.lines}>
                  {parts.map(({ key, after }) =>
                    key === null ? after : <Chip key={key}>{after}</Chip>,
                  )}
                </dd>
              </div>
            ))}
          </dl>
        </section>
      </div>
      {Dialog && <Dialog name={name} onClose={() => setDialog(null)} />}
    </section>
  );
}
