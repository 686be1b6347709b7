import { Pencil } from "lucide-react";
import { useState } from "react";
import { commands, type Row } from "../../bindings";
import { TextDialog } from "../../domain/TextDialog";
import { IconButton } from "../../parts";

export function Nickname({ row }: { row: Row }) {
  const [asking, setAsking] = useState(false);
  const title = row.nicknamed ? "Change the nickname" : "Give it a nickname";
  return (
    <>
      <IconButton size="small" icon={Pencil} label={title} onClick={() => setAsking(true)} />
      {asking && (
        <TextDialog
          title={title}
          description="This cloud's groups have no names. A nickname stays in Nodeyard and is never sent. Leave it empty to show the id."
          label="Nickname"
          initial={row.nicknamed ? row.name : ""}
          submit="Save"
          onSubmit={(name) => commands.setNickname(row.ref, name)}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}
