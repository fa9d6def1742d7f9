import { type Logger, pino } from 'pino';
import pretty from 'pino-pretty';

/** JSON lines on stderr, or plain lines in a terminal. */
export function createLog(level: string, name: string): Logger {
  const destination = process.stderr.isTTY
    ? pretty({
        destination: 2,
        sync: true,
        singleLine: true,
        ignore: 'pid,hostname',
        translateTime: 'SYS:HH:MM:ss',
      })
    : pino.destination({ dest: 2, sync: true });
  // Libraries hang requests and options on their errors, secrets included, so only the stack is kept.
  const serializers = { err: (error: unknown) => (error instanceof Error ? error.stack : String(error)) };
  return pino({ level, name, serializers }, destination);
}
