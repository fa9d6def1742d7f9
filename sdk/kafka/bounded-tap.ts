import avroUtils from 'avsc/lib/utils.js';

/** avsc trusts a list's length, so a few garbled bytes could have it go through items until memory runs out. */
export class BoundedTap extends avroUtils.Tap {
  end = 0;

  // The two that most fields take are written out, which lets V8 inline them.
  override readLong(): number {
    return this.pos < this.end ? super.readLong() : cutShort();
  }

  override readDouble(): number {
    return this.pos < this.end ? super.readDouble() : cutShort();
  }
}

type Step = (this: BoundedTap, length?: number) => unknown;
const steps = BoundedTap.prototype as unknown as Record<string, Step>;
const READS = ['readBoolean', 'readInt', 'readFloat', 'readFixed'];
const SKIPS = ['skipBoolean', 'skipInt', 'skipLong', 'skipFloat', 'skipDouble', 'skipFixed'];
for (const name of [...READS, ...SKIPS]) {
  const step = steps[name]!;
  steps[name] = function (length) {
    return this.pos <= this.end ? step.call(this, length) : cutShort();
  };
}

function cutShort(): never {
  throw new Error('it ends too early');
}
