import { Pause, Play, X } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import { Button, IconButton, Slider } from "../../parts";
import { type Axis, formatSeconds } from "./axis";
import styles from "./Timeline.module.css";

const FRAMES = 120;
const FRAME_MS = 100;

type Props = { over: Axis; cursor: number | null; onMove: (cursor: number | null) => void };

/** Moves a cursor over a finished timeline. With none, the timeline shows its end. */
export function Replay({ over: { start, end }, cursor, onMove }: Props) {
  const [playing, setPlaying] = useState(false);
  const stops = Array.from({ length: FRAMES + 1 }, (_, n) => start + ((end - start) * n) / FRAMES);
  const at = cursor ?? end;

  const advance = useEffectEvent(() => {
    const next = stops.find((stop) => stop > at);
    if (next === undefined) setPlaying(false);
    else onMove(next);
  });
  useEffect(() => {
    if (!playing) return;
    const timer = setInterval(() => advance(), FRAME_MS);
    return () => clearInterval(timer);
  }, [playing]);

  function toggle() {
    if (at >= end) onMove(start);
    setPlaying(!playing);
  }

  function jump(to: number | null) {
    setPlaying(false);
    onMove(to);
  }

  return (
    <div className={styles.replay}>
      <div>
        <Button size="small" icon={playing ? Pause : Play} onClick={toggle}>
          {playing ? "Pause" : "Play"}
        </Button>
        {cursor !== null && (
          <IconButton size="small" icon={X} label="Leave the replay" onClick={() => jump(null)} />
        )}
      </div>
      <Slider label="Replay" values={stops} value={at} text={formatSeconds(at)} onChange={jump} />
    </div>
  );
}
