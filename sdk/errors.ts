/** The base of every error that the SDK throws or understands. */
export class MilepostError extends Error {
  override readonly name = this.constructor.name;
}

/** Trying again will never help. Thrown by a handler, it dead-letters the event at once. */
export class PermanentError extends MilepostError {}

/** The event does not fit its topic's schema or rules. */
export class InvalidEventError extends PermanentError {}

/** A dependency is down for everyone. Thrown by a handler, it pauses the stage and spends no attempts. */
export class OutageError extends MilepostError {}

/** A failure that may pass, with the wait that the other side asked for. */
export class RetryAfterError extends MilepostError {
  readonly afterMs: number;

  constructor(message: string, afterMs: number, options?: ErrorOptions) {
    super(message, options);
    this.afterMs = afterMs;
  }
}

/** No acknowledgement came in time. The event may still arrive, so send it again under the same id. */
export class SendTimeoutError extends OutageError {}

/** Too much is waiting to be sent. Nothing of this call was sent. */
export class BufferFullError extends OutageError {}

/** The credentials are wrong, or do not allow this. */
export class AccessDeniedError extends MilepostError {}

export class NotFoundError extends MilepostError {}

/** The request is sound, but the present state does not allow it. */
export class ConflictError extends MilepostError {}

export class ClosedError extends MilepostError {}

/** Words for anything that can be thrown, even a value that cannot be turned into text. */
export function describeError(thrown: unknown): string {
  try {
    return thrown instanceof Error ? String(thrown.message || thrown.name) : String(thrown);
  } catch {
    return 'an error that cannot be shown';
  }
}
