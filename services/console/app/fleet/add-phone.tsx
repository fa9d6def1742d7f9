import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { encode } from 'uqr';
import { api, Code, Dialog, Field, FormDialog, Notice, path, useSession } from '../kit/index.ts';

interface Phone {
  truck: string;
  apps: { app: string; name: string; settings: Record<string, string>; link?: string; steps: string }[];
}

const LOOPBACK = /^https?:\/\/(localhost|127\.|\[::1\])/;

function QrCode({ text, label }: { text: string; label: string }): VNode {
  const { data, size } = encode(text, { border: 4, ecc: 'M' });
  const squares = data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : '')));
  return (
    <svg class="qr" role="img" aria-label={label} viewBox={`0 0 ${size} ${size}`}>
      <path d={squares.join('')} />
    </svg>
  );
}

function Setup({ phone: { truck, apps }, onClose }: { phone: Phone; onClose: () => void }): VNode {
  const [{ app, name, settings, link, steps }, choose] = useState(apps[0]!);
  return (
    <Dialog title={`Set up the phone of ${truck}`} onClose={onClose} wide>
      <div class="row">
        {apps.map((each) => (
          <button
            key={each.app}
            type="button"
            aria-pressed={each.app === app}
            class={each.app === app ? 'primary' : undefined}
            onClick={() => choose(each)}
          >
            {each.name}
          </button>
        ))}
      </div>
      <div class="setup">
        {link && <QrCode text={link} label={`QR code for ${name}`} />}
        <div class="stack">
          <p>{steps}</p>
          {Object.entries(settings).map(([setting, value]) => (
            <div key={setting} class="field">
              <strong>{setting}</strong>
              <Code>{value}</Code>
            </div>
          ))}
          <p class="muted">
            This holds the phone's key, and is shown only now. If the phone is lost, revoke its key under
            Keys.
          </p>
        </div>
      </div>
      {Object.values(settings).some((value) => LOOPBACK.test(value)) && (
        <Notice tone="warn">
          A phone cannot reach this address. The operator sets one that it can reach with{' '}
          <code>MILEPOST_PUBLIC_URL</code>.
        </Notice>
      )}
      <div class="row buttons">
        <button type="button" onClick={onClose}>
          Done
        </button>
      </div>
    </Dialog>
  );
}

export function AddPhone({ truck, opener }: { truck?: string; opener?: 'primary' }): VNode | null {
  const [phone, setPhone] = useState<Phone>();
  if (!useSession().mayChange) return null;
  return (
    <>
      <FormDialog<{ id: string }>
        label="Add a phone"
        submit="Show the QR code"
        opener={opener}
        onSubmit={async ({ id }, idempotencyKey) =>
          setPhone(await api.post<Phone>(path`/v1/trucks/${id}/phone`, undefined, { idempotencyKey }))
        }
      >
        <Field
          label="Truck id"
          name="id"
          required
          initial={truck}
          hint="A new or known truck. The phone gets a key that can only send its positions."
        />
      </FormDialog>
      {phone && <Setup phone={phone} onClose={() => setPhone(undefined)} />}
    </>
  );
}
