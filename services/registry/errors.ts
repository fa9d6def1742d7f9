/** An error with Confluent's code, whose first three digits are the HTTP status. */
export class RegistryError extends Error {
  readonly code: number;

  constructor(code: number, message: string) {
    super(message);
    this.code = code;
  }

  get status(): number {
    return Number(String(this.code).slice(0, 3));
  }
}

export const CODE = {
  unauthorised: 401,
  forbidden: 40301,
  noRoute: 404,
  noSubject: 40401,
  noVersion: 40402,
  noSchema: 40403,
  noSubjectLevel: 40408,
  incompatible: 409,
  invalidSchema: 42201,
  invalidVersion: 42202,
  invalidLevel: 42203,
};
