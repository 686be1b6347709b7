import { Button } from "../../../parts";
import type { EditorProps } from "./props";

/** Unsets an optional value whose control has no empty state of its own. */
export function Clear({ editor: { view, value, set } }: { editor: EditorProps }) {
  if (view.field.required || value === null) return null;
  return (
    <Button
      variant="quiet"
      size="small"
      aria-label={`Clear ${view.field.label}`}
      onClick={() => set(null)}
    >
      Clear
    </Button>
  );
}
