// What a team would write on MongoDB's own time-series collections: an express route with one query.
import express from 'express';
import { MongoClient } from 'mongodb';

const { mongodbUri, database, collection, port } = JSON.parse(process.env.PEER);
const points = new MongoClient(mongodbUri).db(database).collection(collection);
const options = { projection: { _id: 0, truck: 0 }, sort: { at: 1 }, batchSize: 10_000 };

express()
  .disable('etag')
  .disable('x-powered-by')
  .get('/v1/trucks/:id/history', async (request, response) => {
    response.json({ points: await points.find({ truck: request.params.id }, options).toArray() });
  })
  .listen(port, '127.0.0.1', () => console.log('ready'));
