// Generated from schemas/avro by `npm run generate`.

/** An ad's running total of views at a moment. */
export interface AdStats {
  id: string;
  tenant: string;
  dealer: string;
  ad: string;
  /** When the counter was read. With the time of receipt, a late repeat would look like a restart. */
  at: number;
  views: number;
}

/** An ad's running total of views at a moment. */
export interface AdStatsInput {
  id: string;
  tenant: string;
  dealer: string;
  ad: string;
  /** When the counter was read. With the time of receipt, a late repeat would look like a restart. */
  at: number;
  views: number;
}

/** One message for one recipient. Addresses and texts are looked up when it is sent. */
export interface Delivery {
  id: string;
  tenant: string;
  message: string;
  recipient: string;
  channels: ('inbox' | 'email' | 'push' | 'sms')[];
  round: number;
  /** Its message's. */
  erasedWith: null | string;
}

/** One message for one recipient. Addresses and texts are looked up when it is sent. */
export interface DeliveryInput {
  id: string;
  tenant: string;
  message: string;
  recipient: string;
  channels: ('inbox' | 'email' | 'push' | 'sms')[];
  round?: number;
  /** Its message's. */
  erasedWith?: null | string;
}

/** Something that a truck's live positions, or their absence, have shown. */
export interface FleetEvent {
  /** The same if the event is published again. */
  id: string;
  tenant: string;
  truck: string;
  /** trip-start, stop, geofence-enter, geofence-leave, speeding, long-stop or offline. */
  type: string;
  at: number;
  lat: null | number;
  lon: null | number;
  /** The id of the one that was crossed, or else that the truck is in. */
  geofence: null | string;
  geofenceName: null | string;
  /** The alert rule whose limit was passed. */
  rule: null | string;
  /** How long the trip, visit, stop or silence has lasted. */
  seconds: null | number;
  /** Metres of the trip that a stop ends. */
  distance: null | number;
  /** Metres a second. */
  speed: null | number;
}

/** Something that a truck's live positions, or their absence, have shown. */
export interface FleetEventInput {
  /** The same if the event is published again. */
  id: string;
  tenant: string;
  truck: string;
  /** trip-start, stop, geofence-enter, geofence-leave, speeding, long-stop or offline. */
  type: string;
  at: number;
  lat?: null | number;
  lon?: null | number;
  /** The id of the one that was crossed, or else that the truck is in. */
  geofence?: null | string;
  geofenceName?: null | string;
  /** The alert rule whose limit was passed. */
  rule?: null | string;
  /** How long the trip, visit, stop or silence has lasted. */
  seconds?: null | number;
  /** Metres of the trip that a stop ends. */
  distance?: null | number;
  /** Metres a second. */
  speed?: null | number;
}

export interface AdDetails {
  title: null | string;
  make: null | string;
  model: null | string;
  year: null | number;
  price: null | number;
  url: null | string;
}

/** A mapped lead. */
export interface Lead {
  /** The same for the same source and external id. */
  id: string;
  tenant: string;
  source: null | string;
  externalId: string;
  dealer: string;
  ad: null | string;
  name: null | string;
  email: null | string;
  phone: null | string;
  text: null | string;
  raw: null | string;
  receivedAt: number;
  enrichedAt: null | number;
  /** `pending`: the marketplace was down, and the ad is filled in later. */
  enrichment: 'none' | 'found' | 'missing' | 'pending';
  adDetails: null | AdDetails;
  /** Where the notice goes. It is fixed when the lead is stored. */
  dealerEmail: null | string;
}

export interface AdDetailsInput {
  title?: null | string;
  make?: null | string;
  model?: null | string;
  year?: null | number;
  price?: null | number;
  url?: null | string;
}

/** A mapped lead. */
export interface LeadInput {
  /** The same for the same source and external id. */
  id: string;
  tenant: string;
  source?: null | string;
  externalId: string;
  dealer: string;
  ad?: null | string;
  name?: null | string;
  email?: null | string;
  phone?: null | string;
  text?: null | string;
  raw?: null | string;
  receivedAt: number;
  enrichedAt?: null | number;
  /** `pending`: the marketplace was down, and the ad is filled in later. */
  enrichment?: 'none' | 'found' | 'missing' | 'pending';
  adDetails?: null | AdDetailsInput;
  /** Where the notice goes. It is fixed when the lead is stored. */
  dealerEmail?: null | string;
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
  /** It is left out of the list of messages, and read by its id. */
  unlisted: boolean;
  replyTo: null | string;
  /** The dealer or truck that it concerns. */
  about: null | string;
  /** Above 0, it goes again to those who were missed. */
  round: number;
  /** `truck/ID` or `lead/ID`: it is erased when that is. */
  erasedWith: null | string;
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
  /** It is left out of the list of messages, and read by its id. */
  unlisted?: boolean;
  replyTo?: null | string;
  /** The dealer or truck that it concerns. */
  about?: null | string;
  /** Above 0, it goes again to those who were missed. */
  round?: number;
  /** `truck/ID` or `lead/ID`: it is erased when that is. */
  erasedWith?: null | string;
}

/** A lead as it came in, from a source or a trusted producer. A body that did not fit its source's mapping has no dealer, and is mapped again when it is read. */
export interface ReceivedLead {
  id: string;
  tenant: string;
  /** The lead source's id; none for a trusted producer. */
  source: null | string;
  /** The body as it was signed. */
  raw: null | string;
  /** The sender's own id. Default: the event's id. */
  externalId: null | string;
  dealer: null | string;
  ad: null | string;
  name: null | string;
  email: null | string;
  phone: null | string;
  text: null | string;
  /** When a trusted producer got it. Default: when it arrives. */
  receivedAt: null | number;
}

/** A lead as it came in, from a source or a trusted producer. A body that did not fit its source's mapping has no dealer, and is mapped again when it is read. */
export interface ReceivedLeadInput {
  id: string;
  tenant: string;
  /** The lead source's id; none for a trusted producer. */
  source?: null | string;
  /** The body as it was signed. */
  raw?: null | string;
  /** The sender's own id. Default: the event's id. */
  externalId?: null | string;
  dealer?: null | string;
  ad?: null | string;
  name?: null | string;
  email?: null | string;
  phone?: null | string;
  text?: null | string;
  /** When a trusted producer got it. Default: when it arrives. */
  receivedAt?: null | number;
}

/** One event for one partner. */
export interface Webhook {
  /** Sent as webhook-id; the same for every try. */
  id: string;
  tenant: string;
  partner: string;
  /** Such as `lead`. */
  type: string;
  /** The dealer or truck that it concerns. */
  about: string;
  /** The id of the lead or fleet event. */
  subject: string;
  /** The request's body, as JSON. */
  payload: string;
  /** Above 0, someone asked to send it again. */
  round: number;
}

/** One event for one partner. */
export interface WebhookInput {
  /** Sent as webhook-id; the same for every try. */
  id: string;
  tenant: string;
  partner: string;
  /** Such as `lead`. */
  type: string;
  /** The dealer or truck that it concerns. */
  about: string;
  /** The id of the lead or fleet event. */
  subject: string;
  /** The request's body, as JSON. */
  payload: string;
  /** Above 0, someone asked to send it again. */
  round?: number;
}

export const avroSchemas = {
  AdStats:
    '{"type":"record","name":"AdStats","namespace":"milepost","doc":"An ad\'s running total of views at a moment.","fields":[{"name":"id","type":"string"},{"name":"tenant","type":"string"},{"name":"dealer","type":"string"},{"name":"ad","type":"string"},{"name":"at","type":{"type":"long","logicalType":"timestamp-millis"},"doc":"When the counter was read. With the time of receipt, a late repeat would look like a restart."},{"name":"views","type":"long"}]}',
  Delivery:
    '{"type":"record","name":"Delivery","namespace":"milepost","doc":"One message for one recipient. Addresses and texts are looked up when it is sent.","fields":[{"name":"id","type":"string"},{"name":"tenant","type":"string"},{"name":"message","type":"string"},{"name":"recipient","type":"string"},{"name":"channels","type":{"type":"array","items":{"type":"enum","name":"Channel","symbols":["inbox","email","push","sms"]}}},{"name":"round","type":"int","default":0},{"name":"erasedWith","type":["null","string"],"default":null,"doc":"Its message\'s."}]}',
  FleetEvent:
    '{"type":"record","name":"FleetEvent","namespace":"milepost","doc":"Something that a truck\'s live positions, or their absence, have shown.","fields":[{"name":"id","type":"string","doc":"The same if the event is published again."},{"name":"tenant","type":"string"},{"name":"truck","type":"string"},{"name":"type","type":"string","doc":"trip-start, stop, geofence-enter, geofence-leave, speeding, long-stop or offline."},{"name":"at","type":{"type":"long","logicalType":"timestamp-millis"}},{"name":"lat","type":["null","double"],"default":null},{"name":"lon","type":["null","double"],"default":null},{"name":"geofence","type":["null","string"],"default":null,"doc":"The id of the one that was crossed, or else that the truck is in."},{"name":"geofenceName","type":["null","string"],"default":null},{"name":"rule","type":["null","string"],"default":null,"doc":"The alert rule whose limit was passed."},{"name":"seconds","type":["null","double"],"default":null,"doc":"How long the trip, visit, stop or silence has lasted."},{"name":"distance","type":["null","double"],"default":null,"doc":"Metres of the trip that a stop ends."},{"name":"speed","type":["null","double"],"default":null,"doc":"Metres a second."}]}',
  Lead: '{"type":"record","name":"Lead","namespace":"milepost","doc":"A mapped lead.","fields":[{"name":"id","type":"string","doc":"The same for the same source and external id."},{"name":"tenant","type":"string"},{"name":"source","type":["null","string"],"default":null},{"name":"externalId","type":"string"},{"name":"dealer","type":"string"},{"name":"ad","type":["null","string"],"default":null},{"name":"name","type":["null","string"],"default":null},{"name":"email","type":["null","string"],"default":null},{"name":"phone","type":["null","string"],"default":null},{"name":"text","type":["null","string"],"default":null},{"name":"raw","type":["null","string"],"default":null},{"name":"receivedAt","type":{"type":"long","logicalType":"timestamp-millis"}},{"name":"enrichedAt","type":["null",{"type":"long","logicalType":"timestamp-millis"}],"default":null},{"name":"enrichment","type":{"type":"enum","name":"Enrichment","symbols":["none","found","missing","pending"]},"default":"none","doc":"`pending`: the marketplace was down, and the ad is filled in later."},{"name":"adDetails","type":["null",{"type":"record","name":"AdDetails","fields":[{"name":"title","type":["null","string"],"default":null},{"name":"make","type":["null","string"],"default":null},{"name":"model","type":["null","string"],"default":null},{"name":"year","type":["null","int"],"default":null},{"name":"price","type":["null","double"],"default":null},{"name":"url","type":["null","string"],"default":null}]}],"default":null},{"name":"dealerEmail","type":["null","string"],"default":null,"doc":"Where the notice goes. It is fixed when the lead is stored."}]}',
  LocationReport:
    '{"type":"record","name":"LocationReport","namespace":"milepost","doc":"One or more positions of one truck.","fields":[{"name":"id","type":"string"},{"name":"tenant","type":"string"},{"name":"truck","type":"string"},{"name":"fixes","type":{"type":"array","items":{"type":"record","name":"Fix","fields":[{"name":"at","type":["null",{"type":"long","logicalType":"timestamp-millis"}],"default":null,"doc":"Milliseconds since 1970. Without it, the time of receipt counts."},{"name":"lat","type":"double"},{"name":"lon","type":"double"},{"name":"speed","type":["null","double"],"default":null,"doc":"Metres a second."},{"name":"heading","type":["null","double"],"default":null,"doc":"Degrees from north."},{"name":"accuracy","type":["null","double"],"default":null,"doc":"Metres."}]}}},{"name":"imported","type":"boolean","default":false,"doc":"From a file, so not live."}]}',
  Message:
    '{"type":"record","name":"Message","namespace":"milepost","doc":"One message to an audience, by one or more channels.","fields":[{"name":"id","type":"string"},{"name":"tenant","type":"string"},{"name":"to","type":{"type":"record","name":"Audience","doc":"Exactly one of its fields is given.","fields":[{"name":"ids","type":["null",{"type":"array","items":"string"}],"default":null},{"name":"tag","type":["null","string"],"default":null},{"name":"all","type":"boolean","default":false},{"name":"email","type":["null","string"],"default":null,"doc":"Someone who is not a recipient."}]}},{"name":"subject","type":"string"},{"name":"text","type":"string"},{"name":"html","type":["null","string"],"default":null},{"name":"channels","type":{"type":"array","items":{"type":"enum","name":"Channel","symbols":["inbox","email","push","sms"]}}},{"name":"only","type":{"type":"map","values":"string"},"default":{},"doc":"By channel, the tag that a recipient needs for it."},{"name":"sendAt","type":["null",{"type":"long","logicalType":"timestamp-millis"}],"default":null},{"name":"expiresAt","type":["null",{"type":"long","logicalType":"timestamp-millis"}],"default":null},{"name":"urgent","type":"boolean","default":false,"doc":"Does not wait for quiet hours to end."},{"name":"broadcast","type":["null","boolean"],"default":null,"doc":"Whether people can unsubscribe from it. By default, when it goes to a tag or to all."},{"name":"literal","type":"boolean","default":false,"doc":"Its texts are not templates."},{"name":"unlisted","type":"boolean","default":false,"doc":"It is left out of the list of messages, and read by its id."},{"name":"replyTo","type":["null","string"],"default":null},{"name":"about","type":["null","string"],"default":null,"doc":"The dealer or truck that it concerns."},{"name":"round","type":"int","default":0,"doc":"Above 0, it goes again to those who were missed."},{"name":"erasedWith","type":["null","string"],"default":null,"doc":"`truck/ID` or `lead/ID`: it is erased when that is."}]}',
  ReceivedLead:
    '{"type":"record","name":"ReceivedLead","namespace":"milepost","doc":"A lead as it came in, from a source or a trusted producer. A body that did not fit its source\'s mapping has no dealer, and is mapped again when it is read.","fields":[{"name":"id","type":"string"},{"name":"tenant","type":"string"},{"name":"source","type":["null","string"],"default":null,"doc":"The lead source\'s id; none for a trusted producer."},{"name":"raw","type":["null","string"],"default":null,"doc":"The body as it was signed."},{"name":"externalId","type":["null","string"],"default":null,"doc":"The sender\'s own id. Default: the event\'s id."},{"name":"dealer","type":["null","string"],"default":null},{"name":"ad","type":["null","string"],"default":null},{"name":"name","type":["null","string"],"default":null},{"name":"email","type":["null","string"],"default":null},{"name":"phone","type":["null","string"],"default":null},{"name":"text","type":["null","string"],"default":null},{"name":"receivedAt","type":["null",{"type":"long","logicalType":"timestamp-millis"}],"default":null,"doc":"When a trusted producer got it. Default: when it arrives."}]}',
  Webhook:
    '{"type":"record","name":"Webhook","namespace":"milepost","doc":"One event for one partner.","fields":[{"name":"id","type":"string","doc":"Sent as webhook-id; the same for every try."},{"name":"tenant","type":"string"},{"name":"partner","type":"string"},{"name":"type","type":"string","doc":"Such as `lead`."},{"name":"about","type":"string","doc":"The dealer or truck that it concerns."},{"name":"subject","type":"string","doc":"The id of the lead or fleet event."},{"name":"payload","type":"string","doc":"The request\'s body, as JSON."},{"name":"round","type":"int","default":0,"doc":"Above 0, someone asked to send it again."}]}',
};
