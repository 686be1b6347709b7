import { Copy } from "lucide-react";
import { useState } from "react";
import type { Snippet } from "../../bindings";
import { copy } from "../../domain/commands";
import { formatCount } from "../../lib/numbers";
import { Button, CopyText } from "../../parts";
import styles from "./Code.module.css";

const AT_FIRST = 4;

/** Code and commands to copy, each under its title. */
export function Snippets({ snippets }: { snippets: readonly Snippet[] }) {
  const [shown, setShown] = useState(AT_FIRST);
  const all = () => snippets.map(({ title, text }) => `# ${title}\n${text}`).join("\n");
  return (
    <div className={styles.snippets}>
      {snippets.slice(0, shown).map(({ title, text }) => (
        <figure key={title + text} className={styles.snippet} aria-label={title}>
          <figcaption>
            <span>{title}</span>
            <CopyText text={text} label={`the code: ${title}`}>
              {null}
            </CopyText>
          </figcaption>
          <CodeBlock text={text} />
        </figure>
      ))}
      {snippets.length > AT_FIRST && (
        <div className={styles.spread}>
          <Button size="small" icon={Copy} onClick={() => copy(all(), "the code")}>
            Copy all {formatCount(snippets.length)}
          </Button>
          {snippets.length > shown && (
            <Button variant="link" size="small" onClick={() => setShown(shown * 5)}>
              Show more
            </Button>
          )}
        </div>
      )}
    </div>
  );
}

/** HCL, YAML or shell, with its comments dimmed. */
export function CodeBlock({ text }: { text: string }) {
  const parts = text.trimEnd().split(/^( *#.*)$/m);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it
    <pre className={styles.code} tabIndex={0}>
      {parts.map((part, at) =>
        // biome-ignore lint/suspicious/noArrayIndexKey: a part is its place in the text
        at % 2 ? <span key={at}>{part}</span> : part,
      )}
    </pre>
  );
}
