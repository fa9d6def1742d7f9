import { Copy } from 'lucide';
import type { VNode } from 'preact';
import { toast } from './action.tsx';
import { Icon } from './marks.tsx';

/** A command, key or address to copy. Browsers offer the clipboard only on HTTPS and localhost. */
export const Code = ({ children }: { children: string }): VNode => (
  <div class="code">
    <pre>{children}</pre>
    {isSecureContext && (
      <button
        type="button"
        class="quiet"
        aria-label="Copy"
        onClick={() => void navigator.clipboard.writeText(children).then(() => toast('Copied.'))}
      >
        <Icon of={Copy} />
      </button>
    )}
  </div>
);

const TOKEN = /("(?:[^"\\]|\\.)*":?|[\w.+-]+)/;
const COLOURED_CHARACTERS = 50_000;
const kindOf = (token: string): string => (token.endsWith(':') ? 'name' : token[0] === '"' ? 'text' : 'word');

export function Json({ value }: { value: unknown }): VNode {
  const text = JSON.stringify(value, null, 2) ?? '';
  const parts = text.length > COLOURED_CHARACTERS ? [text] : text.split(TOKEN);
  return (
    <pre class="json" tabIndex={0}>
      {parts.map((part, index) => (index % 2 ? <span class={kindOf(part)}>{part}</span> : part))}
    </pre>
  );
}
