import type { VNode } from 'preact';
import { useAddress } from './address.ts';

interface FilterProps {
  label: string;
  /** The query parameter that keeps it. */
  name: string;
  /** Makes it a menu, of values with their labels; the first, with the value '', is the default. */
  options?: Record<string, string>;
}

/** A search box or menu whose value lives in the address. Text applies on Enter. */
export function Filter({ label, name, options }: FilterProps): VNode {
  const { query, setQuery } = useAddress();
  const value = query[name] ?? '';
  const apply = ({ target }: Event): void => setQuery({ [name]: (target as HTMLInputElement).value.trim() });
  return options ? (
    <select class="filter" aria-label={label} value={value} onChange={apply}>
      {Object.entries(options)
        .sort(([one], [other]) => Number(other === '') - Number(one === ''))
        .map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
    </select>
  ) : (
    <input
      class="filter"
      type="search"
      aria-label={label}
      placeholder={label}
      defaultValue={value}
      onChange={apply}
      onInput={(event) => event.currentTarget.value === '' && apply(event)}
    />
  );
}
