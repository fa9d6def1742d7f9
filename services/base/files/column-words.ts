/** `vehicleID`, `Vehicle-Id` and `vehicle.id` all give `vehicle id`. */
export const wordsOf = (name: string): string =>
  name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^\p{L}\d]+/gu, ' ')
    .trim();

/** A pattern for all the words of a name, with or without the spaces between them. */
export const whole = (source: string): RegExp => new RegExp(`^(?:${source.replaceAll(' ', ' ?')})$`);
