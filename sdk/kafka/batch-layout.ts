/** Where each field of a record batch's header starts: kafka.apache.org/documentation/#recordbatch */
export const BATCH = {
  baseOffset: 0,
  length: 8,
  leaderEpoch: 12,
  magic: 16,
  crc: 17,
  attributes: 21,
  lastOffsetDelta: 23,
  firstTimestamp: 27,
  maxTimestamp: 35,
  producerId: 43,
  count: 57,
  records: 61,
};

export const ATTRIBUTE = {
  compression: 0b111,
  gzip: 1,
  appendTime: 0b1000,
  transactional: 0b10000,
  control: 0b100000,
};
