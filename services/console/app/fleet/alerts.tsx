import { Siren } from 'lucide';
import type { ComponentChildren, VNode } from 'preact';
import {
  api,
  Badge,
  Card,
  type Column,
  Confirm,
  Empty,
  Filter,
  Page,
  PagedTable,
  path,
  Tabs,
  useAddress,
  useSession,
  type Views,
} from '../kit/index.ts';
import { Events } from './events.tsx';
import './fleet.css';
import { RuleForm } from './rule-form.tsx';
import { audienceOf, conditionOf, type Rule } from './rule.ts';

const Alerts = ({ children }: { children: ComponentChildren }): VNode => (
  <Page
    title="Alerts"
    about="What the trucks did, and the rules that tell people of it."
    actions={useSession().mayChange && <RuleForm />}
  >
    <Tabs
      tabs={[
        ['Recent events', '/alerts'],
        ['Rules', '/alerts/rules'],
      ]}
    />
    {children}
  </Page>
);

function Recent(): VNode {
  const { truck, alerted } = useAddress().query;
  return (
    <Alerts>
      <div class="row">
        <Filter label="Truck id" name="truck" />
        <Filter
          label="Which events"
          name="alerted"
          options={{ '': 'All events', true: 'Only with an alert' }}
        />
      </div>
      <Card>
        <Events truck={truck} alerted={alerted} />
      </Card>
    </Alerts>
  );
}

const CHANGES: Column<Rule> = {
  cell: (rule) => (
    <>
      <RuleForm rule={rule} />
      <Confirm
        label="Delete"
        opener="quiet"
        title={`Delete ${rule.name}?`}
        run={() => api.delete(path`/v1/alert-rules/${rule.id}`)}
      >
        It raises no more alerts. Those that it has raised stay in the list.
      </Confirm>
    </>
  ),
};

function Rules(): VNode {
  const { mayChange } = useSession();
  return (
    <Alerts>
      <Card>
        <PagedTable<Rule>
          label="Alert rules"
          from="/v1/alert-rules"
          columns={[
            {
              title: 'Rule',
              cell: ({ name, enabled }) => (
                <>
                  <strong>{name}</strong> {!enabled && <Badge>off</Badge>}
                </>
              ),
            },
            { title: 'When', minor: mayChange, cell: conditionOf },
            { title: 'Tells', minor: true, cell: audienceOf },
            ...(mayChange ? [CHANGES] : []),
          ]}
          empty={
            <Empty title="No rules yet" icon={Siren}>
              {mayChange ? 'Make' : 'A manager can make'} one to hear when a truck crosses a geofence, speeds,
              stands too long or falls silent.
            </Empty>
          }
        />
      </Card>
    </Alerts>
  );
}

export const views: Views = { '/alerts': Recent, '/alerts/rules': Rules };
