import { alertsScene } from './alerts.ts';
import { backendScene } from './backend.ts';
import { broadcastScene } from './broadcast.ts';
import { leadsScene } from './leads.ts';
import type { Scene } from './scene.ts';
import { fleetScene } from './traffic.ts';

const SCENES: (() => Scene | Promise<Scene>)[] = [
  fleetScene,
  backendScene,
  broadcastScene,
  alertsScene,
  leadsScene,
];

/** Starts every scene's stand-ins, and gives all of them as one scene. */
export async function setUpDemo(): Promise<Required<Scene>> {
  const scenes = await Promise.all(SCENES.map(async (setUp) => setUp()));
  const settings = scenes.map(({ env }) => env ?? {});

  return {
    env: {
      ...Object.fromEntries(settings.flatMap((env) => Object.entries(env))),
      MILEPOST_ALLOW_HOSTS: settings.flatMap((env) => env.MILEPOST_ALLOW_HOSTS ?? []).join(','),
    },
    async play(tenant) {
      const playing: Awaited<ReturnType<Scene['play']>>[] = [];
      const stop = async (): Promise<void> => {
        for (const each of playing) await each.stop?.();
      };
      try {
        for (const scene of scenes) playing.push(await scene.play(tenant));
      } catch (error) {
        await stop();
        throw error;
      }
      return { news: playing.map(({ news }) => news).join('\n'), stop };
    },
    async close() {
      for (const scene of scenes) await scene.close?.();
    },
  };
}
