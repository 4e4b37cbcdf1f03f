// Finds a line for each edge. This is geometry alone: boxes in, corners out.
//
// Nodes and labels stand in columns, each on rows of its own. So a line is safe if it runs
// - down the trunk, which the labels beneath a node leave free,
// - sideways on the row of its own node or label,
// - up or down a channel: the padding of an open milestone, or the gap beside a column,
// - or sideways above or below all the columns that it passes.

const TRUNK = 35; // from the left of a column
const BEND = 8;
const LANE = 11;
const PORT = 11;
const FIRST_LINE = 28; // tall headings are met at one height, so that a row of them is joined straight
const CLEARANCE = 13;

const middleOf = (box) => (box.top + box.bottom) / 2;

/** A strip in which lines run side by side. Two that overlap get a lane each, unless they are bound for one port. */
class Channel {
  #claims = new Map();

  constructor(near, far) {
    Object.assign(this, { near, far });
  }

  /** Returns a lane, whose `at` is known after `settle`. */
  claim(key, ...ends) {
    const lane = this.#claims.get(key) ?? { from: Infinity, to: -Infinity };
    this.#claims.set(key, lane);
    return Object.assign(lane, { from: Math.min(lane.from, ...ends), to: Math.max(lane.to, ...ends) });
  }

  /** Short lines go nearest, so that nested loops do not cross. */
  settle() {
    const placed = [];
    for (const lane of [...this.#claims.values()].sort((a, b) => a.to - a.from - (b.to - b.from))) {
      const overlapping = placed.filter((other) => other.from < lane.to + BEND && lane.from < other.to + BEND);
      const taken = new Set(overlapping.map((other) => other.number));
      for (lane.number = 0; taken.has(lane.number); ) lane.number += 1;
      placed.push(lane);
    }
    const last = Math.max(0, ...placed.map((lane) => lane.number));
    const width = Math.abs(this.far - this.near);
    const pitch = Math.min(LANE, (width - CLEARANCE - BEND) / Math.max(last, 1));
    const first = Math.max(CLEARANCE, (width - pitch * last) / 2);
    for (const lane of placed) {
      lane.at = this.near + Math.sign(this.far - this.near) * (first + pitch * lane.number);
    }
  }
}

/** The heights at which edges meet a node's heading: one for each kind on each side. */
class Ports {
  #sides = new Map();

  claim(node, side, kind) {
    const key = `${node.number} ${side}`;
    if (!this.#sides.has(key)) this.#sides.set(key, { node, ports: new Map() });
    const { ports } = this.#sides.get(key);
    if (!ports.has(kind)) ports.set(kind, { key: `${key} ${kind}`, x: node.box[side] });
    return ports.get(kind);
  }

  settle() {
    for (const { node, ports } of this.#sides.values()) {
      const pitch = Math.min(PORT, (node.head.bottom - node.head.top - BEND) / ports.size);
      const middle = Math.min(middleOf(node.head), node.head.top + FIRST_LINE);
      [...ports.values()].forEach((port, place) => {
        port.y = middle + pitch * (place - (ports.size - 1) / 2);
      });
    }
  }
}

class Router {
  #channels = new Map();
  ports = new Ports();

  constructor(columns, gap, margin) {
    Object.assign(this, { columns, gap, margin });
  }

  #channel(key, near, far) {
    if (!this.#channels.has(key)) this.#channels.set(key, new Channel(near, far));
    return this.#channels.get(key);
  }

  #rightOf(column) {
    const { right } = this.columns[column];
    return this.#channel(`right of ${column}`, right, right + this.gap);
  }

  /** The ports of an edge that cannot go straight down. */
  ends({ from, to, label, kind }) {
    const arrival = this.ports.claim(to, to.column > from.column ? "left" : "right", kind);
    return [label ? { x: label.right, y: middleOf(label) } : this.ports.claim(from, "right", "leaving"), arrival];
  }

  /** The lanes that lead from one port to the other: one, or three for a way round other columns. */
  lanes({ from, to }, start, end) {
    const inside = from.frame && from.frame === to.frame;
    const first = inside ? this.#channel(from.frame, from.box.right, from.frame.right) : this.#rightOf(from.column);
    if (inside || [from.column, from.column + 1].includes(to.column)) return [first.claim(end.key, start.y, end.y)];

    const beside = to.column > from.column ? to.column - 1 : to.column;
    const passed = this.columns.slice(Math.min(from.column, beside) + 1, Math.max(from.column, beside) + 1);
    const { top } = passed[0];
    const bottom = Math.max(...passed.map((column) => column.bottom));
    const above = start.y + end.y - 2 * top < Math.abs(bottom - start.y) + Math.abs(bottom - end.y);
    const [near, far] = above ? [top, top - this.margin] : [bottom, bottom + this.margin];
    return [
      first.claim(end.key, start.y, far),
      this.#channel(`round ${near}`, near, far).claim(end.key, start.x, end.x),
      this.#rightOf(beside).claim(end.key, far, end.y),
    ];
  }

  settle() {
    for (const channel of this.#channels.values()) channel.settle();
  }
}

function corners(start, [first, round, last], end) {
  const between = round ? [[first.at, round.at], [last.at, round.at]] : [];
  return [[start.x, start.y], [first.at, start.y], ...between, [(last ?? first).at, end.y], [end.x, end.y]];
}

/** The line down from a node, and a twig from it to each label. */
function trunk(node, edges, x) {
  const straight = edges.find((edge) => edge.straight);
  const branches = edges.filter((edge) => edge.label && !edge.straight);
  const lines = branches.map(({ kind, label }) => {
    const y = middleOf(label);
    return { kind, points: [[x, y - BEND], [x, y], [label.left, y]] };
  });
  if (straight || branches.length) {
    const end = straight ? straight.to.box.top : middleOf(branches.at(-1).label) - BEND;
    lines.unshift({ kind: "advance", edge: straight, points: [[x, node.box.bottom], [x, end]] });
  }
  return lines;
}

/** Each line has a `kind`, its `points`, and the `edge` if it is the one that ends at the target. */
export function route({ columns, nodes, gap, margin }) {
  const router = new Router(columns, gap, margin);
  const detours = nodes.flatMap((node) => node.edges).filter((edge) => edge.to && !edge.straight);
  const ends = detours.map((edge) => router.ends(edge));
  router.ports.settle();
  const lanes = detours.map((edge, place) => router.lanes(edge, ...ends[place]));
  router.settle();
  return [
    ...nodes.flatMap((node) => trunk(node, node.edges, columns[node.column].left + TRUNK)),
    ...detours.map((edge, place) => {
      const [start, end] = ends[place];
      return { kind: edge.kind, edge, points: corners(start, lanes[place], end) };
    }),
  ];
}
