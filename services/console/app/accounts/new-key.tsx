import type { VNode } from 'preact';
import { Code, Dialog } from '../kit/index.ts';

export const NewKey = ({ secret, onClose }: { secret: string; onClose: () => void }): VNode => (
  <Dialog title="Copy the key now" onClose={onClose}>
    <p>Milepost keeps only its hash, so it cannot be shown again.</p>
    <Code>{secret}</Code>
    <div class="row buttons">
      <button type="button" class="primary" onClick={onClose}>
        Done
      </button>
    </div>
  </Dialog>
);
