import type { VNode } from 'preact';
import { addDays, DAY_MS, dayIn, isDay, useAddress, useSession } from '../kit/index.ts';

/** Calendar days, both included. */
export type Period = { from: string; to: string };

const DEFAULT_DAYS = '30';
const LENGTHS = { 7: 'Last 7 days', 30: 'Last 30 days', 90: 'Last 90 days', 365: 'Last 12 months' };

export const daysIn = ({ from, to }: Period): number => (Date.parse(to) - Date.parse(from)) / DAY_MS + 1;

export const periodBefore = (period: Period): Period => ({
  from: addDays(period.from, -daysIn(period)),
  to: addDays(period.from, -1),
});

/** The period that the address names, by `days` up to today or by `from` and `to`, and that part of its query. */
export function usePeriod(): [period: Period, query: Partial<Period & { days: string }>] {
  const { days, from, to } = useAddress().query;
  const today = dayIn(useSession().zone);
  if (isDay(from) && isDay(to))
    return [
      { from, to },
      { from, to },
    ];
  const length = days && Object.hasOwn(LENGTHS, days) ? days : undefined;
  return [{ from: addDays(today, 1 - Number(length ?? DEFAULT_DAYS)), to: today }, { days: length }];
}

interface DayProps {
  label: string;
  name: keyof Period;
  /** Whether clearing it is not a choice. */
  needed?: boolean;
}

export function DayFilter({ label, name, needed }: DayProps): VNode {
  const { query, setQuery } = useAddress();
  // A year passes through 0002 and 0020 while it is typed.
  const apply = ({ value, validity }: HTMLInputElement): void =>
    void (validity.valid && setQuery({ [name]: value }));
  return (
    <label class="row muted">
      {label}
      <input
        type="date"
        min="2000-01-01"
        max="2999-12-31"
        required={needed}
        defaultValue={query[name]}
        onChange={(event) => apply(event.currentTarget)}
      />
    </label>
  );
}

export function PeriodPicker(): VNode {
  const { setQuery } = useAddress();
  const [period, { days = DEFAULT_DAYS, from }] = usePeriod();
  const pick = (days: string): void =>
    setQuery(days ? { days, from: null, to: null } : { days: null, ...period });
  return (
    <>
      <select
        aria-label="Period"
        value={from ? '' : days}
        onChange={(event) => pick(event.currentTarget.value)}
      >
        {Object.entries(LENGTHS).map(([length, label]) => (
          <option key={length} value={length}>
            {label}
          </option>
        ))}
        <option value="">Other dates</option>
      </select>
      {from && <DayFilter label="From" name="from" needed />}
      {from && <DayFilter label="To" name="to" needed />}
    </>
  );
}
