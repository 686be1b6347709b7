import { Diff, Lock, LogOut, type LucideIcon, Repeat2, RotateCw, Zap } from "lucide-react";
import type { Effect, EffectKind } from "../bindings";
import { Badge, Tooltip } from "../parts";

const LOOKS: Record<EffectKind, { icon: LucideIcon; disruptive: boolean }> = {
  live: { icon: Zap, disruptive: false },
  resizes: { icon: Diff, disruptive: false },
  evictsPods: { icon: LogOut, disruptive: true },
  restarts: { icon: RotateCw, disruptive: true },
  restartsOrRecreates: { icon: RotateCw, disruptive: true },
  recreates: { icon: Repeat2, disruptive: true },
  needsNewGroup: { icon: Lock, disruptive: true },
};

/** What a change does to the nodes. With `edited` false, what it would do. */
export function EffectBadge({ effect, edited = true }: { effect: Effect; edited?: boolean }) {
  const { icon, disruptive } = LOOKS[effect.kind];
  return (
    <Tooltip content={effect.note}>
      <Badge icon={icon} tone={edited && disruptive ? "amber" : "plain"} dashed={effect.assumed}>
        {effect.label}
      </Badge>
    </Tooltip>
  );
}
