import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { CHANNELS } from '../courier/message.ts';
import { api, Checkbox, Choices, Field, FormDialog, linesOf, path } from '../kit/index.ts';
import { Condition, MINUTES, minutes } from './rule-condition.tsx';
import { type Rule, RULE_TYPES } from './rule.ts';

/** As typed: times are in minutes, and lists are lines. */
interface Typed extends Omit<Rule, 'id' | 'trucks' | 'to'> {
  trucks?: string;
  audience: string;
  to?: { ids?: string; tag?: string; email?: string };
}

const AUDIENCES = {
  email: 'An email address',
  ids: 'Chosen recipients',
  tag: 'Recipients with a tag',
  all: 'All recipients',
  none: "Only partners' webhooks",
};

const ifAny = (list?: string[]): string[] | undefined => (list?.length ? list : undefined);

const bodyOf = ({
  audience,
  to,
  trucks,
  geofences,
  afterSeconds,
  cooldownSeconds,
  ...rest
}: Typed): object => ({
  ...rest,
  trucks: ifAny(linesOf(trucks)),
  geofences: ifAny(geofences),
  to: audience === 'all' ? { all: true } : audience === 'ids' ? { ids: linesOf(to?.ids) } : to,
  afterSeconds: afterSeconds && Math.round(afterSeconds * 60),
  cooldownSeconds: Math.round(cooldownSeconds * 60),
});

function Fields({ rule }: { rule?: Rule }): VNode {
  const [type, setType] = useState(rule?.type ?? 'geofence');
  const [audience, setAudience] = useState(rule ? (Object.keys(rule.to ?? {})[0] ?? 'none') : 'email');
  const valueOf = ({ target }: Event): string => (target as HTMLSelectElement).value;
  const hasChannels = audience !== 'email' && audience !== 'none';
  return (
    <>
      <Field label="Name" name="name" required initial={rule?.name} />
      <Field
        label="When"
        name="type"
        options={RULE_TYPES}
        initial={type}
        onInput={(event: Event) => setType(valueOf(event) as Rule['type'])}
      />
      <Condition key={type} type={type} rule={type === rule?.type ? rule : undefined} />
      <Field
        label="Trucks"
        name="trucks"
        rows={2}
        initial={rule?.trucks?.join('\n')}
        placeholder="All trucks, or one id a line"
      />
      <div class="two-fields">
        <Field
          label="Tell"
          name="audience"
          options={AUDIENCES}
          initial={audience}
          onInput={(event: Event) => setAudience(valueOf(event))}
        />
        {audience === 'email' && (
          <Field label="Email address" name="to.email" type="email" required initial={rule?.to?.email} />
        )}
        {audience === 'tag' && <Field label="Tag" name="to.tag" required initial={rule?.to?.tag} />}
        {audience === 'ids' && (
          <Field
            label="Recipients"
            name="to.ids"
            rows={2}
            required
            initial={rule?.to?.ids?.join('\n')}
            placeholder="One id a line"
          />
        )}
      </div>
      {hasChannels && (
        <Choices label="By" name="channels" options={CHANNELS} initial={rule?.channels ?? ['email']} />
      )}
      <div class="two-fields">
        <Field
          label="Minutes between alerts"
          name="cooldownSeconds"
          {...MINUTES}
          min={0}
          initial={minutes(rule?.cooldownSeconds ?? 900)}
          hint="At least, for one truck."
        />
        {hasChannels && (
          <Field
            label="Most alerts by SMS a day"
            hint="Each goes to all who are told."
            name="smsPerDay"
            type="number"
            initial={rule?.smsPerDay ?? 20}
          />
        )}
      </div>
      <div class="two-fields">
        <Checkbox label="Switched on" name="enabled" initial={rule?.enabled ?? true} />
        <Checkbox label="Also in quiet hours" name="urgent" initial={rule?.urgent ?? true} />
      </div>
    </>
  );
}

export const RuleForm = ({ rule }: { rule?: Rule }): VNode => (
  <FormDialog<Typed>
    label={rule ? 'Change' : 'New rule'}
    title={rule ? 'Change the rule' : 'New rule'}
    submit="Save"
    opener={rule ? undefined : 'primary'}
    onSubmit={async (typed, idempotencyKey) => {
      // Until the geofences have loaded, the form has no field for them.
      const body = bodyOf({ geofences: typed.type === 'geofence' ? rule?.geofences : undefined, ...typed });
      if (rule) await api.put(path`/v1/alert-rules/${rule.id}`, body);
      else await api.post('/v1/alert-rules', body, { idempotencyKey });
      return 'The rule is saved.';
    }}
  >
    <Fields rule={rule} />
  </FormDialog>
);
