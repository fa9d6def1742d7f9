import { InvalidEventError } from '../../../sdk/index.ts';
import { checkFields, type LeadFields } from '../lead.ts';
import { type Paths, valueAt } from '../paths.ts';
import type { Form } from './signature.ts';

export const FIELDS = ['id', 'dealer', 'ad', 'name', 'email', 'phone', 'text'] as const;
type Field = (typeof FIELDS)[number];
export type Mapping = Record<Field, Paths>;

const each = (paths: (field: Field) => Paths): Mapping =>
  Object.fromEntries(FIELDS.map((field) => [field, paths(field)])) as Mapping;

const DEFAULTS: Record<Form, Mapping> = {
  default: each((field) => field),
  marktplaats: {
    ...each((field) => `eventData.${field}`),
    id: 'id',
    dealer: ['eventData.sellerId', 'eventData.dealer'],
    ad: ['eventData.itemId', 'eventData.ad'],
  },
  'standard-webhooks': each((field) => [`data.${field}`, field]),
};

export const fullMapping = (form: Form, own: Partial<Mapping>): Mapping => ({ ...DEFAULTS[form], ...own });

const STRING_OR_NUMBER = /"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*/g;

/** A source's body as a lead. `deliveryId` stands in where the body has no id. */
export function mapLead(raw: string, mapping: Mapping, deliveryId?: string | null): LeadFields {
  const json = parse(raw);
  const at = (field: Field): string | null => {
    const value = valueAt(json, mapping[field]);
    if (typeof value !== 'number' || Number.isSafeInteger(value)) return value?.toString() ?? null;
    // As doubles, two long ids could become one, so the number is read again as it was written.
    const quoted = raw.replace(STRING_OR_NUMBER, (token) => (token.startsWith('"') ? token : `"${token}"`));
    return String(valueAt(parse(quoted), mapping[field]));
  };

  const externalId = at('id') ?? deliveryId;
  const dealer = at('dealer');
  if (!externalId || !dealer) {
    const field = externalId ? 'dealer' : 'id';
    throw new InvalidEventError(
      `The body has no ${field} at "${[mapping[field]].flat().join('" or "')}"; mend the source's mapping, then replay it.`,
    );
  }
  const buyer = { name: at('name'), email: at('email'), phone: at('phone'), text: at('text') };
  return checkFields({ externalId, dealer, ad: at('ad'), ...buyer });
}

function parse(raw: string): unknown {
  try {
    return JSON.parse(raw.trim());
  } catch {
    throw new InvalidEventError('The body is not JSON.');
  }
}
