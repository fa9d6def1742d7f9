import type { VNode } from 'preact';
import { Code, ResultDialog } from '../kit/index.ts';

export const NewKey = ({ secret, onClose }: { secret: string; onClose: () => void }): VNode => (
  <ResultDialog title="Copy the key now" onClose={onClose}>
    <p>Milepost keeps only its hash, so it cannot be shown again.</p>
    <Code>{secret}</Code>
  </ResultDialog>
);
