import { LRUCache } from 'lru-cache';

interface Circuit {
  failures: number;
  openUntil: number;
  openings: number;
}

const FAILURES_TO_OPEN = 5;
const FIRST_REST_MS = 1000;
const LONGEST_REST_MS = 10_000;

/** A circuit breaker for each destination, in this process: one that keeps failing is left alone, but for a probe now and then. */
export class Breakers {
  readonly #circuits = new LRUCache<string, Circuit>({ max: 10_000 });

  /** 0 if a call may go now, else the wait. The first call after a rest is the probe, and starts the next rest. */
  waitMs(destination: string, now = Date.now()): number {
    const circuit = this.#circuits.get(destination);
    if (!circuit || circuit.failures < FAILURES_TO_OPEN) return 0;
    if (now < circuit.openUntil) return circuit.openUntil - now;
    circuit.openUntil = now + Math.min(LONGEST_REST_MS, FIRST_REST_MS * 2 ** ++circuit.openings);
    return 0;
  }

  succeeded(destination: string): void {
    this.#circuits.delete(destination);
  }

  /** Whether the circuit is open now. A wait that the destination asks for opens it at once. */
  failed(destination: string, restMs?: number, now = Date.now()): boolean {
    const circuit = this.#circuits.get(destination) ?? { failures: 0, openUntil: 0, openings: 0 };
    this.#circuits.set(destination, circuit);
    circuit.failures = Math.max(circuit.failures + 1, restMs === undefined ? 0 : FAILURES_TO_OPEN);
    if (circuit.failures < FAILURES_TO_OPEN) return false;
    circuit.openUntil = Math.max(circuit.openUntil, now + (restMs ?? FIRST_REST_MS));
    return true;
  }
}
