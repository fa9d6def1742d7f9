import { MongoClient } from 'mongodb';
import { connect } from 'milepost';
import { startInstance } from '../support/instance.js';
import { measureBackendRequests } from './fleet-backend.js';
import { measureMovement } from './fleet-movement.js';
import { measureWindows } from './fleet-window.js';
import { ratio } from './measure.js';

export default async function fleet(defer) {
  const backend = await measureBackendRequests();
  const instance = await startInstance({ args: ['--run', 'api', 'history'] });
  defer(instance.remove);
  const mongo = new MongoClient(instance.connection.mongodbUri);
  defer(() => mongo.close());
  const client = connect(instance.connection);
  defer(() => client.close());
  const stand = { instance, client, mongo };

  const mover = await instance.run(['movement']);
  const groups = await measureMovement(stand).finally(() => mover.stop());
  const windows = await measureWindows(stand, defer);
  return {
    ratios: {
      ...backend.ratios,
      movement: ratio(groups.movement / groups.history, 0.5),
      'time-series': ratio(windows.milepost / windows.timeSeries, 2),
    },
    figures: { ...backend.figures, groups, windows },
  };
}
