// Breaks the runtime on purpose: a record counts as settled once it is fetched, before it is written.
import { Ledger } from '../../../dist/sdk/stage/ledger.js';

const { open } = Ledger.prototype;
Ledger.prototype.open = function (chunk) {
  const page = open.call(this, chunk);
  page.settled.fill(1);
  return page;
};
