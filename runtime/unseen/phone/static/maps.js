// An event's two label maps, with their legend.

import { element } from "./dom.js";
import { coloursOf } from "./palette.js";
import { momentOf } from "./wording.js";

const CELL_PIXELS = 6;
const OUTLINE = "rgb(0 0 0 / 30%)";

const decoded = (map) => ({ ...map, ids: Uint8Array.from(atob(map.ids), (c) => c.charCodeAt(0)) });

// Outlines keep regions apart where their colours look alike.
function paint({ width, height, ids }, colours) {
  const canvas = element("canvas", { width: width * CELL_PIXELS, height: height * CELL_PIXELS });
  const pen = canvas.getContext("2d");
  const outline = new Path2D();
  pen.scale(CELL_PIXELS, CELL_PIXELS);
  ids.forEach((id, cell) => {
    const [x, y] = [cell % width, Math.floor(cell / width)];
    pen.fillStyle = colours[id];
    pen.fillRect(x, y, 1, 1);
    if (x > 0 && ids[cell - 1] !== id) outline.rect(x, y, 1 / 3, 1);
    if (y > 0 && ids[cell - width] !== id) outline.rect(x, y, 1, 1 / 3);
  });
  pen.fillStyle = OUTLINE;
  pen.fill(outline);
  return canvas;
}

function legend(maps, labels, colours) {
  const areas = new Map();
  for (const { ids } of maps) for (const id of ids) areas.set(id, (areas.get(id) ?? 0) + 1);
  const weight = (id) => (labels[id] === "person" ? Infinity : areas.get(id));
  const keys = [...areas.keys()]
    .sort((a, b) => weight(b) - weight(a))
    .map((id) => {
      const swatch = element("span", { class: "swatch" });
      swatch.style.background = colours[id];
      return element("li", {}, swatch, labels[id].replace(/^other(?=\w)/, "other "));
    });
  return element("ul", { class: "legend", "aria-label": "Legend" }, ...keys);
}

export function mapsFigure({ maps, labels, scene }) {
  const colours = coloursOf(labels);
  const [start, end] = [decoded(maps.start), decoded(maps.end)];
  const frame = (name, map, moment) => {
    const description = `Label map at the ${name.toLowerCase()}: ${momentOf(moment)}`;
    const tag = element("span", {}, name);
    return element(
      "div",
      { class: "map", role: "img", "aria-label": description },
      paint(map, colours),
      tag,
    );
  };
  return element(
    "figure",
    { class: "maps" },
    element("figcaption", {}, "This is all the device kept"),
    frame("Start", start, scene?.start),
    frame("End", end, scene?.end),
    legend([start, end], labels, colours),
  );
}
