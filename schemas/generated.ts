// Generated from schemas/avro by `npm run generate`.

export interface Fix {
  /** Milliseconds since 1970. Without it, the time of receipt counts. */
  at: null | number;
  lat: number;
  lon: number;
  /** Metres a second. */
  speed: null | number;
  /** Degrees from north. */
  heading: null | number;
  /** Metres. */
  accuracy: null | number;
}

/** One or more positions of one truck. */
export interface LocationReport {
  id: string;
  tenant: string;
  truck: string;
  fixes: Fix[];
  /** From a file, so not live. */
  imported: boolean;
}

export interface FixInput {
  /** Milliseconds since 1970. Without it, the time of receipt counts. */
  at?: null | number;
  lat: number;
  lon: number;
  /** Metres a second. */
  speed?: null | number;
  /** Degrees from north. */
  heading?: null | number;
  /** Metres. */
  accuracy?: null | number;
}

/** One or more positions of one truck. */
export interface LocationReportInput {
  id: string;
  tenant: string;
  truck: string;
  fixes: FixInput[];
  /** From a file, so not live. */
  imported?: boolean;
}

export const avroSchemas = {
  LocationReport:
    '{"type":"record","name":"LocationReport","namespace":"milepost","doc":"One or more positions of one truck.","fields":[{"name":"id","type":"string"},{"name":"tenant","type":"string"},{"name":"truck","type":"string"},{"name":"fixes","type":{"type":"array","items":{"type":"record","name":"Fix","fields":[{"name":"at","type":["null",{"type":"long","logicalType":"timestamp-millis"}],"default":null,"doc":"Milliseconds since 1970. Without it, the time of receipt counts."},{"name":"lat","type":"double"},{"name":"lon","type":"double"},{"name":"speed","type":["null","double"],"default":null,"doc":"Metres a second."},{"name":"heading","type":["null","double"],"default":null,"doc":"Degrees from north."},{"name":"accuracy","type":["null","double"],"default":null,"doc":"Metres."}]}}},{"name":"imported","type":"boolean","default":false,"doc":"From a file, so not live."}]}',
};
