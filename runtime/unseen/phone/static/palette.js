// A colour for each class name. All are muted but the person's.

const CHOSEN = new Map(
  Object.entries({
    person: "#ff4a1c",
    wall: "#d9dee3",
    floor: "#b9a587",
    ceiling: "#f2efe4",
    cabinet: "#7d9a6a",
    bed: "#5f86c4",
    chair: "#d9bd55",
    sofa: "#8d74b8",
    table: "#8a6a4c",
    door: "#3f8c84",
    window: "#a3d8ee",
    bookshelf: "#6b5a7e",
    picture: "#dba6c6",
    counter: "#56707f",
    blinds: "#c3e6dc",
    desk: "#a68a3c",
    shelves: "#a9b86a",
    curtain: "#b8aee6",
    dresser: "#4d7350",
    pillow: "#f3e3a1",
    mirror: "#6fc3c9",
    "floor mat": "#94607a",
    clothes: "#b570b0",
    books: "#44589a",
    refrigerator: "#9fb6d6",
    television: "#2c3644",
    paper: "#ffffff",
    towel: "#8fd6a4",
    "shower curtain": "#d7c9f2",
    box: "#dcc29a",
    whiteboard: "#e2f3c9",
    "night stand": "#5d4a3a",
    toilet: "#7aaef0",
    sink: "#3a9cc4",
    lamp: "#f5ec6e",
    bathtub: "#2d6a8e",
    bag: "#6f6f2e",
    otherstructure: "#9aa1a8",
    otherfurniture: "#6e6a72",
    otherprop: "#a9c4a8",
  }),
);

// For other label sets: 288 colours, none of them red or orange.
const SPARE = [45, 28, 62].flatMap((saturation) =>
  [58, 40, 76, 26].flatMap((lightness) =>
    Array.from(
      { length: 24 },
      (_, step) => `hsl(${50 + 11.5 * step} ${saturation}% ${lightness}%)`,
    ),
  ),
);
// Shares no factor with the number of spares, so stepping by it reaches them all.
const STRIDE = 37;

function hash(name) {
  return [...name].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 1_000_003, 0);
}

// No two of up to 256 labels get the same colour.
export function coloursOf(labels) {
  const taken = new Set();
  return labels.map((name) => {
    if (CHOSEN.has(name)) return CHOSEN.get(name);
    let spare = hash(name) % SPARE.length;
    while (taken.has(spare)) spare = (spare + STRIDE) % SPARE.length;
    taken.add(spare);
    return SPARE[spare];
  });
}
