/** The command was called wrongly, which is exit status 2. */
export class UsageError extends Error {}
