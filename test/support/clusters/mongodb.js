import { randomBytes } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { findMongod, MONGODB_LINES } from '../../../infra/mongodb.ts';
import { freePort, LOOPBACK } from '../../../infra/ports.ts';
import { withMongodb } from '../local-stores.js';
import { member, startMembers } from './member.js';

/** Not `vi.waitFor`, since a benchmark starts these servers too. */
async function eventually(work) {
  for (const deadline = Date.now() + 180_000; ; await sleep(200)) {
    try {
      return await work();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** What the servers of one deployment share: a key, a password for all users, and TLS where there is an `authority`. */
async function deployment(dir, authority) {
  const [key, password] = [randomBytes(24).toString('hex'), randomBytes(12).toString('hex')];
  const keyFile = join(dir, `mongodb-${key.slice(0, 6)}.key`);
  writeFileSync(keyFile, key, { mode: 0o600 });
  const programs = dirname(await realpath(await findMongod(console.error)));
  const tls = authority && [
    ['--tlsMode', 'requireTLS', '--tlsAllowConnectionsWithoutCertificates'],
    ['--tlsCAFile', authority.ca, '--tlsCertificateKeyFile', (await authority.issue('mongodb')).both],
  ];
  const uri = (login, hosts, options) => {
    const query = new URLSearchParams({
      ...options,
      ...(authority && { tls: true, tlsCAFile: authority.ca }),
    });
    return `mongodb://${login}@${hosts}/milepost?${query}`;
  };

  async function server(program, name, more) {
    const port = await freePort();
    const args = [
      ['--bind_ip', LOOPBACK, '--port', String(port), '--nounixsocket', '--quiet', '--keyFile', keyFile],
      ['--setParameter', 'diagnosticDataCollectionEnabled=false'],
      [
        '--setParameter',
        `${program === 'mongos' ? 'mongosShutdown' : 'shutdown'}TimeoutMillisForSignaledShutdown=0`,
      ],
      tls ?? [],
      more,
    ].flat(2);
    const command = join(programs, program);
    const one = member({
      name: 'MongoDB',
      dir: join(dir, `${name}-${port}`),
      command,
      args,
      ...MONGODB_LINES,
    });
    mkdirSync(join(one.dir, 'data'));
    return { ...one, address: `${LOOPBACK}:${port}` };
  }

  /** The members' own key works before any user exists. */
  const asMember = (host, command) =>
    withMongodb(uri(`__system:${key}`, host, { authSource: 'local', directConnection: true }), (db) =>
      db.admin().command(command),
    );

  async function replicaSet(name, size, role = []) {
    const args = [
      '--replSet',
      name,
      '--dbpath',
      'data',
      '--wiredTigerCacheSizeGB',
      '0.25',
      '--oplogSize',
      '512',
      ...role,
    ];
    const members = await Promise.all(Array.from({ length: size }, () => server('mongod', name, args)));
    const hosts = members.map(({ address }) => address);
    async function primary() {
      for (const each of members)
        if ((await asMember(each.address, { hello: 1 }).catch(() => {}))?.isWritablePrimary) return each;
      throw new Error(`${name} has no primary.`);
    }
    const stop = await startMembers(members, async () => {
      const config = {
        _id: name,
        members: hosts.map((host, _id) => ({ _id, host })),
        settings: { electionTimeoutMillis: 3000 },
      };
      await asMember(hosts[0], { replSetInitiate: config });
      await eventually(primary);
    });
    return { members, hosts, seed: `${name}/${hosts}`, primary: () => eventually(primary), stop };
  }

  async function addUsers(host) {
    const on = (role) => [{ role, db: role === 'root' ? 'admin' : 'milepost' }];
    for (const [createUser, role] of Object.entries({ admin: 'root', milepost: 'readWrite', reader: 'read' }))
      await asMember(host, { createUser, pwd: password, roles: on(role) });
  }

  const ways = (hosts, options) => {
    const uriOf = (user) => uri(`${user}:${password}`, hosts, { authSource: 'admin', ...options });
    return { password, uriOf, env: { MONGODB_URI: uriOf('milepost') } };
  };
  return { server, replicaSet, addUsers, ways };
}

/** A replica set on loopback, with the users `admin`, `milepost` (who reads and writes) and `reader`. */
export async function startReplicaSet(dir, { size = 1, authority } = {}) {
  const { replicaSet, addUsers, ways } = await deployment(dir, authority);
  const { members, hosts, primary, stop } = await replicaSet('set', size);
  await addUsers((await primary()).address).catch((error) => stop().then(() => Promise.reject(error)));
  return { ...ways(hosts, { replicaSet: 'set' }), members, primary, stop };
}

/** A mongos with the same users, in front of two shards. The first, `config`, also holds the cluster's own data. */
export async function startShardedCluster(dir, { authority } = {}) {
  const { server, replicaSet, addUsers, ways } = await deployment(dir, authority);
  const stops = [];
  async function stop() {
    for (const each of stops.reverse()) await each();
  }
  try {
    const config = await replicaSet('settings', 1, ['--configsvr']);
    stops.push(config.stop);
    const second = await replicaSet('second', 1, ['--shardsvr']);
    stops.push(second.stop);
    const router = await server('mongos', 'router', ['--configdb', config.seed]);
    stops.push(await startMembers([router]));
    await addUsers(config.hosts[0]);
    const way = ways(router.address);
    await withMongodb(way.uriOf('admin'), async (db) => {
      await db.admin().command({ transitionFromDedicatedConfigServer: 1 });
      await db.admin().command({ addShard: second.seed });
    });
    return { ...way, router, shards: { config, second }, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
