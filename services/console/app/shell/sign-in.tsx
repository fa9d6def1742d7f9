import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { api, ApiError, fieldError } from '../kit/api.ts';
import { Field } from '../kit/fields.tsx';
import { Form } from '../kit/form.tsx';
import { Notice } from '../kit/states.tsx';

interface Link {
  token: string;
  /** Links in mail wait for a click, since a mail scanner's visit would use them up. */
  atOnce: boolean;
}

/** The link that the page was opened with. Its token leaves the address, and so the history. */
function useLink(): [Link | undefined, forget: () => void] {
  const [link, setLink] = useState<Link>();
  useEffect(() => {
    function take(): void {
      const given = new URLSearchParams(location.hash.slice(1));
      if (!given.get('token')) return;
      history.replaceState(null, '', location.pathname + location.search);
      setLink({ token: given.get('token')!, atOnce: given.has('go') });
    }
    take();
    addEventListener('hashchange', take);
    return () => removeEventListener('hashchange', take);
  }, []);
  return [link, () => setLink(undefined)];
}

export function SignIn({ onSignedIn }: { onSignedIn: () => void }): VNode {
  const [link, forgetLink] = useLink();
  const [withKey, setWithKey] = useState(false);
  const [notice, setNotice] = useState<VNode>();

  async function signIn(proof: object): Promise<void> {
    await api.post('/v1/session', proof);
    onSignedIn();
  }

  const follow = (): Promise<void> =>
    signIn({ token: link!.token }).catch((error: ApiError) => {
      // After any other failure the link may still be good.
      if (error.status === 401) forgetLink();
      setNotice(<Notice tone="bad">{error.message}</Notice>);
    });

  const useKey = ({ key }: { key: string }): Promise<void> =>
    signIn({ key: key.trim() }).catch((error: ApiError) => {
      throw [401, 403].includes(error.status) ? fieldError('key', error.message) : error;
    });

  async function askForLink({ email }: { email: string }): Promise<void> {
    setNotice(undefined);
    await api.post('/v1/sign-in-links', { email });
    setNotice(<Notice tone="good">If {email} has access, a link is on its way. It works once.</Notice>);
  }

  useEffect(() => void (document.title = 'Sign in · Milepost'), []);
  useEffect(() => void (link?.atOnce && follow()), [link]);

  return (
    <main class="sign-in">
      <div class="card">
        <img src="/icon.svg" alt="" width="44" height="44" />
        <h1>Sign in to Milepost</h1>
        {notice}
        {link ? (
          <Form key="link" submit="Sign in" onSubmit={follow}>
            <p class="muted">This link signs you in on this device. It works once.</p>
          </Form>
        ) : withKey ? (
          <Form key="key" submit="Sign in" onSubmit={useKey}>
            <Field
              label="Key"
              name="key"
              type="password"
              autocomplete="current-password"
              required
              hint="The admin key is in connection.json, in the data folder."
            />
          </Form>
        ) : (
          <Form key="email" submit="Email me a link" onSubmit={askForLink}>
            <Field label="Email address" name="email" type="email" autocomplete="email" required />
          </Form>
        )}
        {!link && (
          <button type="button" class="link" onClick={() => (setWithKey(!withKey), setNotice(undefined))}>
            {withKey ? 'Use an email address instead' : 'Use a key instead'}
          </button>
        )}
      </div>
    </main>
  );
}
