import {
  avroSchemas,
  type Delivery,
  type DeliveryInput,
  type LocationReport,
  type LocationReportInput,
  type Message,
  type MessageInput,
} from './generated.ts';
import { screenReport } from './locations.ts';
import { defineTopic } from './topic.ts';

const deliveries = {
  schema: avroSchemas.Delivery,
  key: ({ tenant, recipient }: DeliveryInput): string => `${tenant}/${recipient}`,
};

export const topics = {
  locations: defineTopic<LocationReport, LocationReportInput>({
    name: 'locations',
    schema: avroSchemas.LocationReport,
    key: ({ tenant, truck }) => `${tenant}/${truck}`,
    retention: 14,
    screen: screenReport,
  }),
  messages: defineTopic<Message, MessageInput>({
    name: 'messages',
    schema: avroSchemas.Message,
    key: ({ tenant, about, id }) => `${tenant}/${about ?? id}`,
    flushFirst: true,
  }),
  deliveries: defineTopic<Delivery, DeliveryInput>({ ...deliveries, name: 'deliveries' }),
  bulkDeliveries: defineTopic<Delivery, DeliveryInput>({ ...deliveries, name: 'deliveries.bulk' }),
};
