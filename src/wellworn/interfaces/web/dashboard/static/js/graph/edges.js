// Reads from the page what is open and where it stands, and draws the edges between.

import { route } from "./routes.js";

const CORNER = 8;
const ARROW = 4.5;
const STANDOFF = 1.5; // an arrow stops just short of its node

/** What can be seen, in order: each milestone's heading, the states of the open ones, and the end. */
function visibleNodes(stage) {
  const nodes = [];
  const add = (column, stop, element, more) => {
    nodes.push({ number: nodes.length, column, element, exits: stop?.querySelector(":scope > .exits"), ...more });
  };
  stage.querySelectorAll(".column").forEach((column, place) => {
    for (const stop of column.children) {
      const milestone = stop.querySelector(".milestone");
      add(place, milestone?.open ? null : stop, stop.querySelector(".node"), { milestone });
      for (const state of milestone?.open ? milestone.querySelectorAll(".state") : []) {
        add(place, state.parentElement, state, { milestone, isState: true });
      }
    }
  });
  return nodes;
}

/** Gives each node its `edges`. One that enters a milestone at its start, or a closed one, ends at the heading. */
function connect(stage, nodes) {
  const byElement = new Map(nodes.map((node) => [node.element, node]));
  const states = new Map([...stage.querySelectorAll("[data-state]")].map((each) => [each.dataset.state, each]));
  const target = (from, state) => {
    const milestone = state?.closest(".milestone");
    const enters = milestone && milestone !== from.milestone && state === milestone.querySelector(".state");
    return byElement.get(milestone && (enters || !milestone.open) ? milestone.firstElementChild : state);
  };
  for (const from of nodes) {
    from.edges = [...(from.exits?.children ?? [])].map((element) => {
      return { from, element, kind: element.dataset.kind, to: target(from, states.get(element.dataset.to)) };
    });
    const straight = from.edges.findLast(({ kind, to }) => {
      return kind === "advance" && to?.number === from.number + 1 && to.column === from.column;
    });
    for (const edge of from.edges) {
      edge.straight = edge === straight;
      edge.element.classList.toggle("straight", edge.straight);
      edge.element.classList.toggle("detour", !edge.straight && edge.to?.milestone === from.milestone);
    }
  }
}

function measure(stage, nodes) {
  const origin = stage.getBoundingClientRect();
  const scale = origin.width / stage.offsetWidth;
  const boxOf = (element) => {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    const [x, y] = [(value) => (value - origin.left) / scale, (value) => (value - origin.top) / scale];
    return { left: x(left), top: y(top), right: x(right), bottom: y(bottom) };
  };
  const frames = new Map([...stage.querySelectorAll(".milestone[open]")].map((each) => [each, boxOf(each)]));
  for (const node of nodes) {
    node.box = boxOf(node.element);
    node.head = node.isState ? boxOf(node.element.firstElementChild) : node.box;
    node.frame = node.isState ? frames.get(node.milestone) : null;
    for (const edge of node.edges) edge.label = edge.element.hidden ? null : boxOf(edge.element);
  }
  const style = getComputedStyle(stage);
  const columns = [...stage.querySelectorAll(".column")].map(boxOf);
  return { columns, nodes, gap: parseFloat(style.columnGap), margin: parseFloat(style.paddingTop) };
}

const distance = ([x, y], [u, v]) => Math.hypot(u - x, v - y);

function towards(from, to, length) {
  const share = length / (distance(from, to) || 1);
  return from.map((value, axis) => value + (to[axis] - value) * share);
}

function rounded(points) {
  const bends = points.slice(1, -1).map((corner, place) => {
    const [before, after] = [points[place], points[place + 2]];
    const radius = Math.min(CORNER, distance(before, corner) / 2, distance(corner, after) / 2);
    return `L${towards(corner, before, radius)}Q${corner} ${towards(corner, after, radius)}`;
  });
  return `M${points[0]}${bends.join("")}L${points.at(-1)}`;
}

function arrowhead(before, tip) {
  const [x, y] = towards(tip, before, ARROW);
  const [across, down] = [(y - tip[1]) * 0.85, (tip[0] - x) * 0.85];
  return `M${x + across},${y + down}L${tip}L${x - across},${y - down}`;
}

function shape(name, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.append(...children);
  return element;
}

function drawn({ kind, points, edge }) {
  if (!edge) return shape("g", { class: kind }, shape("path", { class: "edge", d: rounded(points) }));
  const tip = towards(points.at(-1), points.at(-2), STANDOFF);
  const line = shape(
    "g",
    { class: kind, "data-to": edge.element.dataset.to },
    shape("path", { class: "edge", d: rounded([...points.slice(0, -1), tip]) }),
    shape("path", { class: "arrowhead", d: arrowhead(points.at(-2), tip) }),
  );
  edge.element.onpointerenter = () => line.classList.add("traced");
  edge.element.onpointerleave = () => line.classList.remove("traced");
  return line;
}

export function drawEdges(stage) {
  const nodes = visibleNodes(stage);
  connect(stage, nodes);
  stage.querySelector(".edges").replaceChildren(...route(measure(stage, nodes)).map(drawn));
}
