import { EventEmitter } from 'node:events';
import type { Cluster } from '../kafka/cluster.ts';
import { SharedLog } from '../kafka/log.ts';
import type { Position } from '../kafka/offsets.ts';

/** An order for a group's members to drain, leave and stay out. */
export interface Stop {
  by: string;
  at: number;
  /** A hold runs out by itself, in case the command that set it dies. A pause has no end. */
  until?: number;
  /** Kafka forgets an empty group's offsets after a week, so a pause keeps them. */
  offsets?: Position[];
}

/** A pause is the operator's; a hold is a running command's. They are apart, so that lifting one leaves the other. */
export type StopKind = 'pause' | 'hold';

export const CONTROL_LOG = { name: 'control', retention: 'compact' } as const;

/** Follows the control topic. It emits `change` with each order. */
export class Control extends EventEmitter {
  readonly #stops = new Map<string, Stop>();
  #log!: SharedLog<Stop>;

  static async open(cluster: Cluster): Promise<Control> {
    const control = new Control().setMaxListeners(0);
    control.#log = await SharedLog.open<Stop>(cluster, CONTROL_LOG, (key, stop) => {
      if (stop) control.#stops.set(key, stop);
      else control.#stops.delete(key);
      control.emit('change');
    });
    return control;
  }

  get(kind: StopKind, group: string): Stop | undefined {
    const stop = this.#stops.get(`${kind}/${group}`);
    return (stop?.until ?? Infinity) > Date.now() ? stop : undefined;
  }

  mustStayOut(group: string): boolean {
    return (this.get('pause', group) ?? this.get('hold', group)) !== undefined;
  }

  pausedGroups(): string[] {
    return [...this.#stops.keys()]
      .filter((key) => key.startsWith('pause/'))
      .map((key) => key.slice('pause/'.length));
  }

  set(kind: StopKind, group: string, stop: Stop | undefined): Promise<void> {
    return this.#log.append(`${kind}/${group}`, stop);
  }

  catchUp(): Promise<void> {
    return this.#log.catchUp();
  }

  close(): void {
    this.#log.close();
  }
}
