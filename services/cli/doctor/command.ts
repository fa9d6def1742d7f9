import { existsSync } from 'node:fs';
import { statfs } from 'node:fs/promises';
import { describeError, request } from '../../../sdk/index.ts';
import { Api } from '../api.ts';
import { type CommonOptions, count, plain, print } from '../output.ts';
import { settingsAreGiven, withoutServices } from '../without-services.ts';
import { examine, failed, finding, type Finding, judgeClock, judgeDisk, ok } from './finding.ts';
import { diagnose } from './index.ts';

const CHECKS = finding.shape.check.options;
const ANSWER_WITHIN_MS = 5000;

export async function doctor(options: CommonOptions): Promise<void> {
  const findings = settingsAreGiven(options) ? await fromHere(options) : await throughInstance(options);
  const { data } = options;
  if (data && existsSync(data)) findings.push(...(await examine('disk', 'data folder', () => diskOf(data))));
  findings.sort((one, other) => CHECKS.indexOf(one.check) - CHECKS.indexOf(other.check));

  const [failures, warnings] = ['failed', 'warning'].map(
    (kind) => findings.filter(({ state }) => state === kind).length,
  );
  if (failures) process.exitCode = 1;
  print(options, { ok: !failures, findings }, () =>
    [
      ...findings.map(({ state, check, subject, detail, remedy }) => {
        const line = `${state.padEnd(9)}${check.padEnd(13)}${plain(`${subject}: ${detail}`)}`;
        return remedy ? `${line}\n${' '.repeat(22)}To mend: ${remedy}` : line;
      }),
      `\n${failures || warnings ? `${count(failures!, 'failure')}, ${count(warnings!, 'warning')}.` : 'All is well.'}`,
    ].join('\n'),
  );
}

/** An instance that runs checks itself, since only it knows the settings that it was started with. */
async function throughInstance(options: CommonOptions): Promise<Finding[]> {
  const services = { check: 'connections', subject: 'services' } as const;
  try {
    const api = await Api.find(options);
    const { url } = api.target;
    const clock = await judgeClock(async () => {
      const { headers } = await request(`${url}/healthz`, { signal: AbortSignal.timeout(ANSWER_WITHIN_MS) });
      // The header has whole seconds.
      return Date.parse(headers.get('date') ?? '') + 500 || Date.now();
    });
    const { findings } = await api.call<{ findings: Finding[] }>('GET', '/v1/ops/doctor');
    return [
      { ...services, ...ok(`Milepost answers at ${url}.`) },
      ...findings,
      { check: 'clocks', subject: 'services', ...clock },
    ];
  } catch (error) {
    const remedy =
      'Start Milepost with "milepost up" or "milepost run", or check MILEPOST_URL and MILEPOST_KEY.';
    return [{ ...services, ...failed(describeError(error), remedy) }, ...(await fromHere(options))];
  }
}

function fromHere(options: CommonOptions): Promise<Finding[]> {
  return withoutServices(options, async ({ platform, jobs, absent }) => [
    ...absent
      .filter((name) => name !== 'SCHEMA_REGISTRY_URL')
      .map((name): Finding => ({
        check: 'settings',
        subject: name,
        state: 'skipped',
        detail: 'It is not set, so its store is not checked.',
      })),
    ...(await diagnose(platform, jobs, absent)),
  ]).catch((error: unknown) => [
    {
      check: 'settings',
      subject: 'environment',
      ...failed(describeError(error), 'Correct it, and run this again.'),
    },
  ]);
}

async function diskOf(folder: string): Promise<ReturnType<typeof judgeDisk>> {
  const { bsize, blocks, bavail } = await statfs(folder);
  return judgeDisk({ name: folder, totalBytes: blocks * bsize, freeBytes: bavail * bsize });
}
