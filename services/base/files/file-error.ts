/** A file cannot be read as it is. The message says where, and what the user can do. */
export class FileError extends Error {
  override name = 'FileError';
}

/** A value as a message shows it: quoted, on one line, and short. */
export function shown(value: unknown): string {
  const text = String(value);
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}
