import { avroSchemas, type LocationReport, type LocationReportInput } from './generated.ts';
import { screenReport } from './locations.ts';
import { defineTopic } from './topic.ts';

export const topics = {
  locations: defineTopic<LocationReport, LocationReportInput>({
    name: 'locations',
    schema: avroSchemas.LocationReport,
    key: ({ tenant, truck }) => `${tenant}/${truck}`,
    retention: 14,
    screen: screenReport,
  }),
};
