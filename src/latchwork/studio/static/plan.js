// The plan beside the map: a node for each room or part of one, and a line for each passage.

import { Camera } from "./camera.js";
import { $, fill, svg } from "./dom.js";
import { iconFigures } from "./icons.js";

const LEGIBLE = 0.8;
const MOST_STRETCH = 1.7;

const halfHeight = ({ label, icon }) => (icon.length ? 13 : label ? 11 : 7);

const placed = (icon, x, y, size) =>
  svg("g", { class: "icon", transform: `translate(${x} ${y}) scale(${size})` }, iconFigures(icon));

function edgeElement({ label, icon, via, one_way: isOneWay }, from, to) {
  const [[ax, ay], [bx, by]] = [from.at, to.at];
  const isLevel = ay === by;
  const [leaves, arrives] = isLevel ? [1, 1] : [Math.sign(by - ay), Math.sign(ay - by)];
  const [y1, y2] = [ay + leaves * halfHeight(from), by + arrives * halfHeight(to)];
  const knee = isLevel
    ? Math.max(y1, y2) + 18
    : Math.min(y1, y2) + Math.abs(y2 - y1) * (icon.length ? 0.25 : 0.5);
  // Lines fan out downward, so there is most room for a lock just above the lower node.
  const lock = isLevel ? [(ax + bx) / 2, knee - 2] : [ay > by ? ax : bx, Math.max(y1, y2) - 17];
  const end = isOneWay ? y2 + 7 * arrives : y2;
  return svg(
    "g",
    { class: via ? "edge portal" : "edge" },
    label && svg("title", {}, label),
    svg("path", { d: `M${ax} ${y1}C${ax} ${knee} ${bx} ${knee} ${bx} ${end}` }),
    isOneWay && svg("path", { class: "head", d: `M${bx} ${y2}L${bx + 4.5} ${end}h-9z` }),
    icon.length > 0 && placed(icon, ...lock, 18),
    via && svg("text", { x: lock[0], y: lock[1] - (icon.length ? 13 : 0) }, via),
  );
}

function nodeElement(node) {
  const { id, label, at, width, colour, icon, holds } = node;
  const half = halfHeight(node);
  const box = (by) => ({
    x: -width / 2 - by,
    y: -half - by,
    width: width + 2 * by,
    height: 2 * (half + by),
    rx: half / 2 + by,
  });
  return svg(
    "g",
    { class: "node", "data-node": id, transform: `translate(${at})` },
    svg("title", {}, [id, ...holds].join(", ")),
    svg("rect", { class: "ring", ...box(3.5) }),
    svg("rect", { fill: colour, ...box(0) }),
    label && svg("text", { x: icon.length ? 10 : 0, y: 4 }, label),
    icon.length > 0 && placed(icon, 13 - width / 2, 0, 19),
  );
}

export class PlanPane {
  #nodes = new Map();
  #group = svg("g");

  /** `chosen` is called with the id of the room whose node was clicked, if one was. */
  constructor(chosen) {
    fill($("plan"), this.#group);
    this.camera = new Camera(
      $("plan"),
      { closest: 2.5, closestFit: 1.25, margin: [16, 18] },
      {
        moved: () => {
          const { x, y, scale } = this.camera;
          this.#group.setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
        },
        clicked: (x, y, { target }) => chosen(this.#nodes.get(target.closest(".node"))?.room),
      },
    );
  }

  show(diagram) {
    const furthest = (reach) =>
      diagram.nodes.reduce((most, node) => Math.max(most, reach(node)), 1);
    const [width, height] = [
      furthest((node) => node.at[0] + node.width / 2 + 4),
      furthest((node) => node.at[1]),
    ];
    // A wide plan in a tall pane gets more space between its rows.
    const room = (width * (this.camera.height - 90)) / this.camera.width / height;
    const stretch = Math.max(1, Math.min(MOST_STRETCH, room));
    const nodes = new Map(
      diagram.nodes.map((node) => [node.id, { ...node, at: [node.at[0], node.at[1] * stretch] }]),
    );
    const edges = diagram.edges.map((edge) =>
      edgeElement(edge, nodes.get(edge.from), nodes.get(edge.to)),
    );
    this.#nodes = new Map([...nodes.values()].map((node) => [nodeElement(node), node]));
    fill(this.#group, edges, [...this.#nodes.keys()]);
    this.camera.show([0, -16, width, height * stretch + 40]);
  }

  /** Mark the nodes of a room, and bring the first into sight. */
  select(room) {
    let first;
    for (const [element, node] of this.#nodes) {
      if (element.classList.toggle("selected", room !== undefined && node.room === room))
        first ??= node;
    }
    if (first) this.camera.reveal(...first.at, this.camera.scale < LEGIBLE / 2 ? LEGIBLE : 0);
  }
}
