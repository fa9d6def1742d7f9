import type { VNode } from 'preact';
import { useLocation } from 'preact-iso';
import { useEffect, useState } from 'preact/hooks';
import { Toasts } from '../kit/action.tsx';
import { api, SIGNED_OUT } from '../kit/api.ts';
import { useLoad } from '../kit/load.ts';
import type { Identity, Session } from '../kit/session.ts';
import { Loaded } from '../kit/states.tsx';
import { Shell } from './shell.tsx';
import { SignIn } from './sign-in.tsx';

interface Start {
  tiles: Session['tiles'];
  identity?: Identity;
}

async function start(): Promise<Start> {
  const { signedIn, tiles } = await api.get<Start & { signedIn: boolean }>('/v1/console');
  return { tiles, identity: signedIn ? await api.get<Identity>('/v1/session') : undefined };
}

export function App(): VNode {
  const { path, route } = useLocation();
  // Nothing that one user loaded stays on the screen for the next.
  const [visit, setVisit] = useState(0);
  const startOver = (): void => setVisit((last) => last + 1);
  const started = useLoad(start, [visit]);
  useEffect(() => {
    addEventListener(SIGNED_OUT, startOver);
    return () => removeEventListener(SIGNED_OUT, startOver);
  }, []);

  function enter(): void {
    if (path === '/sign-in') route('/', true);
    startOver();
  }

  async function leave(): Promise<void> {
    await api.delete('/v1/session');
    route('/');
    startOver();
  }

  return (
    <>
      <Loaded from={started.data ? { data: started.data } : started}>
        {({ identity, tiles }) =>
          identity && path !== '/sign-in' ? (
            <Shell identity={identity} tiles={tiles} signOut={leave} />
          ) : (
            <SignIn onSignedIn={enter} />
          )
        }
      </Loaded>
      <Toasts />
    </>
  );
}
