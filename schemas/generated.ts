// Generated from schemas/avro by `npm run generate`.

/** One message for one recipient. Addresses and texts are looked up when it is sent. */
export interface Delivery {
  id: string;
  tenant: string;
  message: string;
  recipient: string;
  channels: ('inbox' | 'email' | 'push' | 'sms')[];
  round: number;
}

/** One message for one recipient. Addresses and texts are looked up when it is sent. */
export interface DeliveryInput {
  id: string;
  tenant: string;
  message: string;
  recipient: string;
  channels: ('inbox' | 'email' | 'push' | 'sms')[];
  round?: number;
}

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

/** Exactly one of its fields is given. */
export interface Audience {
  ids: null | string[];
  tag: null | string;
  all: boolean;
  /** Someone who is not a recipient. */
  email: null | string;
}

/** One message to an audience, by one or more channels. */
export interface Message {
  id: string;
  tenant: string;
  to: Audience;
  subject: string;
  text: string;
  html: null | string;
  channels: ('inbox' | 'email' | 'push' | 'sms')[];
  /** By channel, the tag that a recipient needs for it. */
  only: Record<string, string>;
  sendAt: null | number;
  expiresAt: null | number;
  /** Does not wait for quiet hours to end. */
  urgent: boolean;
  /** Whether people can unsubscribe from it. By default, when it goes to a tag or to all. */
  broadcast: null | boolean;
  /** Its texts are not templates. */
  literal: boolean;
  replyTo: null | string;
  /** The dealer or truck that it concerns. */
  about: null | string;
  /** Above 0, it goes again to those who were missed. */
  round: number;
}

/** Exactly one of its fields is given. */
export interface AudienceInput {
  ids?: null | string[];
  tag?: null | string;
  all?: boolean;
  /** Someone who is not a recipient. */
  email?: null | string;
}

/** One message to an audience, by one or more channels. */
export interface MessageInput {
  id: string;
  tenant: string;
  to: AudienceInput;
  subject: string;
  text: string;
  html?: null | string;
  channels: ('inbox' | 'email' | 'push' | 'sms')[];
  /** By channel, the tag that a recipient needs for it. */
  only?: Record<string, string>;
  sendAt?: null | number;
  expiresAt?: null | number;
  /** Does not wait for quiet hours to end. */
  urgent?: boolean;
  /** Whether people can unsubscribe from it. By default, when it goes to a tag or to all. */
  broadcast?: null | boolean;
  /** Its texts are not templates. */
  literal?: boolean;
  replyTo?: null | string;
  /** The dealer or truck that it concerns. */
  about?: null | string;
  /** Above 0, it goes again to those who were missed. */
  round?: number;
}

export const avroSchemas = {
  Delivery:
    '{"type":"record","name":"Delivery","namespace":"milepost","doc":"One message for one recipient. Addresses and texts are looked up when it is sent.","fields":[{"name":"id","type":"string"},{"name":"tenant","type":"string"},{"name":"message","type":"string"},{"name":"recipient","type":"string"},{"name":"channels","type":{"type":"array","items":{"type":"enum","name":"Channel","symbols":["inbox","email","push","sms"]}}},{"name":"round","type":"int","default":0}]}',
  LocationReport:
    '{"type":"record","name":"LocationReport","namespace":"milepost","doc":"One or more positions of one truck.","fields":[{"name":"id","type":"string"},{"name":"tenant","type":"string"},{"name":"truck","type":"string"},{"name":"fixes","type":{"type":"array","items":{"type":"record","name":"Fix","fields":[{"name":"at","type":["null",{"type":"long","logicalType":"timestamp-millis"}],"default":null,"doc":"Milliseconds since 1970. Without it, the time of receipt counts."},{"name":"lat","type":"double"},{"name":"lon","type":"double"},{"name":"speed","type":["null","double"],"default":null,"doc":"Metres a second."},{"name":"heading","type":["null","double"],"default":null,"doc":"Degrees from north."},{"name":"accuracy","type":["null","double"],"default":null,"doc":"Metres."}]}}},{"name":"imported","type":"boolean","default":false,"doc":"From a file, so not live."}]}',
  Message:
    '{"type":"record","name":"Message","namespace":"milepost","doc":"One message to an audience, by one or more channels.","fields":[{"name":"id","type":"string"},{"name":"tenant","type":"string"},{"name":"to","type":{"type":"record","name":"Audience","doc":"Exactly one of its fields is given.","fields":[{"name":"ids","type":["null",{"type":"array","items":"string"}],"default":null},{"name":"tag","type":["null","string"],"default":null},{"name":"all","type":"boolean","default":false},{"name":"email","type":["null","string"],"default":null,"doc":"Someone who is not a recipient."}]}},{"name":"subject","type":"string"},{"name":"text","type":"string"},{"name":"html","type":["null","string"],"default":null},{"name":"channels","type":{"type":"array","items":{"type":"enum","name":"Channel","symbols":["inbox","email","push","sms"]}}},{"name":"only","type":{"type":"map","values":"string"},"default":{},"doc":"By channel, the tag that a recipient needs for it."},{"name":"sendAt","type":["null",{"type":"long","logicalType":"timestamp-millis"}],"default":null},{"name":"expiresAt","type":["null",{"type":"long","logicalType":"timestamp-millis"}],"default":null},{"name":"urgent","type":"boolean","default":false,"doc":"Does not wait for quiet hours to end."},{"name":"broadcast","type":["null","boolean"],"default":null,"doc":"Whether people can unsubscribe from it. By default, when it goes to a tag or to all."},{"name":"literal","type":"boolean","default":false,"doc":"Its texts are not templates."},{"name":"replyTo","type":["null","string"],"default":null},{"name":"about","type":["null","string"],"default":null,"doc":"The dealer or truck that it concerns."},{"name":"round","type":"int","default":0,"doc":"Above 0, it goes again to those who were missed."}]}',
};
