import { Kafka, logLevel, Partitioners } from 'kafkajs';

export const kafkaAccess = ({ kafkaBrokers, kafkaUsername, kafkaPassword }) => ({
  brokers: kafkaBrokers,
  username: kafkaUsername,
  password: kafkaPassword,
});

export function kafkajs(connection) {
  const { brokers, ...login } = kafkaAccess(connection);
  return new Kafka({ brokers, sasl: { mechanism: 'plain', ...login }, logLevel: logLevel.NOTHING });
}

export async function kafkajsProducer(connection) {
  const producer = kafkajs(connection).producer({ createPartitioner: Partitioners.DefaultPartitioner });
  await producer.connect();
  return producer;
}

export async function createTopic(connection, topic) {
  const admin = kafkajs(connection).admin();
  await admin.connect();
  await admin.createTopics({ topics: [{ topic, numPartitions: 12 }], waitForLeaders: false });
  await admin.disconnect();
}
