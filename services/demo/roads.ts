export type Spot = [lat: number, lon: number];

export const DEPOTS = {
  Amsterdam: [52.3676, 4.9041],
  Utrecht: [52.0907, 5.1214],
  Rotterdam: [51.9244, 4.4777],
  Eindhoven: [51.4416, 5.4697],
  Arnhem: [51.9851, 5.8987],
  Zwolle: [52.5168, 6.083],
  Groningen: [53.2194, 6.5665],
  Antwerp: [51.2194, 4.4025],
  Duisburg: [51.4344, 6.7623],
} satisfies Record<string, Spot>;

const TOWNS = {
  ...DEPOTS,
  Amersfoort: [52.1561, 5.3878],
  Apeldoorn: [52.2112, 5.9699],
  Assen: [52.9928, 6.5642],
  Breda: [51.5719, 4.7683],
  DenBosch: [51.6978, 5.3037],
  Dordrecht: [51.8133, 4.6901],
  Emmerich: [51.85, 6.25],
  Gorinchem: [51.8372, 4.9758],
  Gouda: [52.0115, 4.7105],
  Harderwijk: [52.33, 5.65],
  Heerenveen: [52.9605, 5.9205],
  Hengelo: [52.2659, 6.7931],
  Hilversum: [52.2292, 5.1669],
  Hoogeveen: [52.7286, 6.4701],
  Leiden: [52.1601, 4.497],
  Meppel: [52.6956, 6.1944],
  Nijmegen: [51.8126, 5.8372],
  TheHague: [52.0605, 4.3507],
  Tilburg: [51.5555, 5.0913],
  Turnhout: [51.3, 4.94],
  Venlo: [51.3704, 6.1724],
} satisfies Record<string, Spot>;

/** Round trips, roughly along the motorways. Each closes on its first town. */
// prettier-ignore
const TOURS: Record<string, (keyof typeof TOWNS)[]> = {
  west: ['Amsterdam', 'Leiden', 'TheHague', 'Rotterdam', 'Gouda', 'Utrecht'],
  north: ['Zwolle', 'Meppel', 'Heerenveen', 'Groningen', 'Assen', 'Hoogeveen', 'Meppel'],
  south: ['Rotterdam', 'Dordrecht', 'Breda', 'Antwerp', 'Turnhout', 'Eindhoven', 'Tilburg', 'Breda', 'Dordrecht'],
  ruhr: ['Utrecht', 'Arnhem', 'Emmerich', 'Duisburg', 'Venlo', 'Eindhoven', 'DenBosch'],
  east: ['Amsterdam', 'Hilversum', 'Amersfoort', 'Apeldoorn', 'Hengelo', 'Zwolle', 'Harderwijk', 'Amersfoort', 'Utrecht'],
  rivers: ['Rotterdam', 'Gorinchem', 'DenBosch', 'Nijmegen', 'Arnhem', 'Apeldoorn', 'Amersfoort', 'Utrecht', 'Gouda'],
};

export const tours = Object.entries(TOURS).map(([name, towns]) => ({
  name,
  towns: towns.map((town) => ({ spot: TOWNS[town], isDepot: town in DEPOTS })),
}));
