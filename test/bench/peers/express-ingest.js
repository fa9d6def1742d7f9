// What a team would write first: an express app that sends to Kafka once for each request.
import { randomUUID } from 'node:crypto';
import avro from 'avsc';
import express from 'express';
import { topics } from 'milepost';
import { kafkajsProducer } from './kafkajs.js';

const { connection, topic, port } = JSON.parse(process.env.PEER);
const producer = await kafkajsProducer(connection);
const type = avro.Type.forSchema(JSON.parse(topics.locations.schema));

express()
  .disable('etag')
  .disable('x-powered-by')
  .post('/v1/locations', express.json(), async (request, response) => {
    const { truck, at, ...fix } = request.body;
    const value = type.toBuffer({
      id: randomUUID(),
      tenant: 'tenant',
      truck,
      fixes: [{ ...fix, at: Date.parse(at) }],
    });
    await producer.send({ topic, acks: -1, messages: [{ key: `tenant/${truck}`, value }] });
    response.status(202).json({ accepted: 1, rejected: [] });
  })
  .listen(port, '127.0.0.1', () => console.log('ready'));
