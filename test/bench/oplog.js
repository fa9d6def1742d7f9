const oplogOf = (mongo) => mongo.db('local').collection('oplog.rs');

export const oplogEnd = async (mongo) => (await oplogOf(mongo).findOne({}, { sort: { $natural: -1 } })).ts;

/** A collection's inserts and updates after a place in the oplog: the document's id, the fields set, and when. */
export async function* writesSince(mongo, { namespace }, since) {
  const projection = { op: 1, ns: 1, o: 1, o2: 1, wall: 1 };
  for await (const entry of oplogOf(mongo).find({ ts: { $gt: since } }, { projection })) {
    // MongoDB logs neighbouring inserts as one entry.
    for (const { op, ns, o, o2 } of entry.o.applyOps ?? [entry]) {
      if (ns !== namespace || (op !== 'i' && op !== 'u')) continue;
      const fields = o.diff ? { ...o.diff.i, ...o.diff.u } : o;
      yield { id: o2?._id ?? o._id, fields, at: entry.wall.getTime() };
    }
  }
}
