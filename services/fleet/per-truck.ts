/** One value for each truck of a batch. The maps are nested, since joining the ids would make a text for every report. */
export class PerTruck<Value> {
  readonly #tenants = new Map<string, Map<string, Value>>();
  readonly #make: (tenant: string, truck: string) => Value;

  constructor(make: (tenant: string, truck: string) => Value) {
    this.#make = make;
  }

  of(tenant: string, truck: string): Value {
    let trucks = this.#tenants.get(tenant);
    if (!trucks) this.#tenants.set(tenant, (trucks = new Map<string, Value>()));
    let value = trucks.get(truck);
    if (!value) trucks.set(truck, (value = this.#make(tenant, truck)));
    return value;
  }

  all(): Value[] {
    return [...this.#tenants.values()].flatMap((trucks) => [...trucks.values()]);
  }
}
