// What the service `mongodb-setup` of docker-compose.yml runs: node set-up-mongodb.js HOST:PORT
import { setUpReplicaSet } from './replica-set.ts';

const { MONGODB_KEY: mongodbKey, MONGODB_PASSWORD: mongodbPassword } = process.env;
const host = process.argv[2];
if (!host || !mongodbKey || !mongodbPassword)
  throw new Error('Give HOST:PORT, and set MONGODB_KEY and MONGODB_PASSWORD.');
await setUpReplicaSet(host, { mongodbKey, mongodbPassword }, new AbortController().signal);
