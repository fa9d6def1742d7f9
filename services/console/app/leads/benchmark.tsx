import { Scale } from 'lucide';
import type { VNode } from 'preact';
import { Badge, Card, count, Empty, type Tone } from '../kit/index.ts';
import { type AdReport, rate } from './ad.ts';

// Within a tenth, a difference says little.
const LEVEL = 0.1;
const inWords = new Intl.ListFormat('en-GB');

function verdictOf(own: number, others: number): { tone: Tone; words: string; difference: number } {
  const difference = own === others ? 0 : own / others - 1;
  const percent = Math.round(Math.abs(difference) * 100);
  const side = difference > 0 ? 'above' : 'below';
  return {
    difference,
    tone: Math.abs(difference) < LEVEL ? 'plain' : difference > 0 ? 'good' : 'warn',
    words: percent === 0 ? 'level' : others === 0 ? side : `${count(percent)}% ${side}`,
  };
}

/** An ad's views a day against its benchmark, for a table. */
export function Versus({ viewsPerDay, benchmark }: AdReport): VNode {
  if (viewsPerDay === null) return <span class="muted">Not online</span>;
  if (!benchmark) return <span class="muted">Too few alike</span>;
  const { tone, words, difference } = verdictOf(viewsPerDay, benchmark.viewsPerDay);
  const width = Math.min(1, Math.abs(difference)) * 50;
  return (
    <div class="versus">
      <div class={`gauge ${tone}`}>
        <span style={{ left: `${difference < 0 ? 50 - width : 50}%`, width: `${width}%` }} />
      </div>
      <Badge tone={tone}>{words}</Badge>
    </div>
  );
}

function Pair({ title, own, others }: { title: string; own: number; others: number }): VNode {
  const { tone, words } = verdictOf(own, others);
  const widthOf = (value: number): string => `${(100 * value) / (Math.max(own, others) || 1)}%`;
  return (
    <div class="pair" role="group" aria-label={title}>
      <h3 class="row">
        {title} <Badge tone={tone}>{words}</Badge>
      </h3>
      <span>This ad</span>
      <div class="bar" style={{ width: widthOf(own) }} />
      <strong>{rate(own)}</strong>
      <span class="muted">Similar ads</span>
      <div class="bar others" style={{ width: widthOf(others) }} />
      <strong>{rate(others)}</strong>
    </div>
  );
}

export function Comparison({ viewsPerDay, leadsPerDay, benchmark }: AdReport): VNode {
  const title = 'Against similar ads';
  if (viewsPerDay === null || !benchmark)
    return (
      <Card title={title}>
        <Empty title="Nothing to compare" icon={Scale}>
          {viewsPerDay === null
            ? 'This ad was not online in this period. Pick another one.'
            : 'That takes an ad with a make, and five other dealers who had that make online in this period.'}
        </Empty>
      </Card>
    );
  return (
    <Card
      title={title}
      about={`Other dealers’ ads of the same ${inWords.format(benchmark.basis.map((trait) => (trait === 'price' ? 'price range' : trait)))}, for each day online.`}
    >
      <div class="columns">
        <Pair title="Views a day" own={viewsPerDay} others={benchmark.viewsPerDay} />
        <Pair title="Leads a day" own={leadsPerDay!} others={benchmark.leadsPerDay} />
      </div>
    </Card>
  );
}
