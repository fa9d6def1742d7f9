export const piecesOf = <Item>(items: Item[], size: number): Item[][] =>
  Array.from({ length: Math.ceil(items.length / size) }, (_none, piece) =>
    items.slice(piece * size, (piece + 1) * size),
  );
