import { useQuery } from "@tanstack/react-query";
import { save } from "@tauri-apps/plugin-dialog";
import { Copy } from "lucide-react";
import { useState } from "react";
import { type CodeTool, commands, type ExportNote, type Ref } from "../../bindings";
import { copy } from "../../domain/commands";
import { FileDialog } from "../../domain/FileDialog";
import { countOf, formatCount } from "../../lib/numbers";
import { Banner, Button, Dialog, Segmented, toast } from "../../parts";
import styles from "./Code.module.css";
import { CodeBlock } from "./Snippets";

const FORMATS = [
  { value: "terraform", label: "Terraform or OpenTofu" },
  { value: "pulumi", label: "Pulumi YAML" },
] as const;

const FILES: Record<CodeTool, string> = { terraform: "node-groups.tf", pulumi: "Pulumi.yaml" };

/** Any groups as code that imports them. */
export function ExportDialog({ groups, onClose }: { groups: Ref[]; onClose: () => void }) {
  const [tool, setTool] = useState<CodeTool>("terraform");
  const [saving, setSaving] = useState(false);
  // Neither live nor cached: it stands still while it is read, and is fresh when next opened.
  const { data, error } = useQuery({
    queryKey: ["previewCode", tool, groups],
    queryFn: () => commands.previewCode(groups, tool),
    gcTime: 0,
  });
  const unready = data ? null : "There is no code yet.";

  async function saveTo(path: string) {
    await commands.saveCode(groups, tool, path);
    toast(`Saved ${path}.`);
    onClose();
  }

  return (
    <Dialog
      title={`Export ${countOf(groups.length, "group")} as code`}
      description="The code imports each group as it was last synced. It holds no secrets."
      width={760}
      onClose={onClose}
      footer={
        <>
          <Button
            icon={Copy}
            disabledBecause={unready ?? (data?.whole ? null : "It is too long to copy. Save it.")}
            onClick={() => data && copy(data.text, "the code")}
          >
            Copy
          </Button>
          <Button variant="primary" disabledBecause={unready} onClick={() => setSaving(true)}>
            Save…
          </Button>
        </>
      }
    >
      <Segmented
        className={styles.formats}
        label="Format"
        options={FORMATS}
        value={tool}
        onChange={setTool}
      />
      {error && <Banner tone="failed">{error.message}</Banner>}
      {data && data.notes.length > 0 && <Notes notes={data.notes} named={groups.length > 1} />}
      {!error && (
        <section className={styles.preview} aria-label="Code" aria-busy={!data}>
          <CodeBlock text={data?.text ?? "# Writing…"} />
        </section>
      )}
      {data && !data.whole && (
        <p className={styles.muted}>Only the beginning is shown. The file has all of it.</p>
      )}
      {saving && (
        <FileDialog
          title="Save the code"
          submit="Save"
          choose={() => save({ defaultPath: FILES[tool] })}
          onSubmit={saveTo}
          onClose={() => setSaving(false)}
        />
      )}
    </Dialog>
  );
}

function Notes({ notes, named }: { notes: ExportNote[]; named: boolean }) {
  return (
    <Banner tone="attention" title="Before you import">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it */}
      <ul className={styles.notes} aria-label="Warnings" tabIndex={0}>
        {notes.map(({ text, names, count }) => (
          <li key={text}>
            {named && (
              <strong>
                {names.join(", ")}
                {count > names.length && ` and ${formatCount(count - names.length)} more`}
              </strong>
            )}{" "}
            {text}
          </li>
        ))}
      </ul>
    </Banner>
  );
}
