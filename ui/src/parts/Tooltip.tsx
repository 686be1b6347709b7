import { Tooltip as Radix } from "radix-ui";
import { type ReactElement, type ReactNode, useState } from "react";
import styles from "./Floating.module.css";

type Props = {
  content: ReactNode;
  side?: "top" | "right" | "bottom" | "left";
  children: ReactElement;
};

/** Empty content shows nothing but keeps the child mounted, so it never loses the focus. */
export function Tooltip({ content, side, children }: Props) {
  const [wanted, setWanted] = useState(false);
  return (
    <Radix.Provider delayDuration={350} disableHoverableContent>
      <Radix.Root open={wanted && Boolean(content)} onOpenChange={setWanted}>
        <Radix.Trigger
          asChild
          onBlur={() => setWanted(false)}
          onPointerLeave={() => setWanted(false)}
        >
          {children}
        </Radix.Trigger>
        <Radix.Portal>
          <Radix.Content className={styles.tooltip} side={side} sideOffset={6} collisionPadding={8}>
            {content}
          </Radix.Content>
        </Radix.Portal>
      </Radix.Root>
    </Radix.Provider>
  );
}
