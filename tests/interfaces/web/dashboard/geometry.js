// Lists what is wrong with the diagram as it is drawn.
async () => {
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const all = (selector) => [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
  const name = (element) => element.textContent.trim().replace(/\s+/g, " ").slice(0, 40);
  const toScreen = document.querySelector(".edges").getScreenCTM();
  const scale = toScreen.a;
  // A path holds level and upright lines, and bends that stay within their corner points.
  const pointsOf = (path) =>
    [...path.getAttribute("d").matchAll(/([-\d.e]+),([-\d.e]+)/g)].map(([, x, y]) =>
      new DOMPoint(Number(x), Number(y)).matrixTransform(toScreen),
    );
  const touches = (a, b, box, inset) =>
    Math.max(a.x, b.x) > box.left + inset && Math.min(a.x, b.x) < box.right - inset &&
    Math.max(a.y, b.y) > box.top + inset && Math.min(a.y, b.y) < box.bottom - inset;
  const boxes = all(".stage :is(.node, .exit)").map((element) => [element, element.getBoundingClientRect()]);
  const faults = [];

  boxes.forEach(([element, a], place) => {
    if (element.scrollWidth > element.clientWidth + 1) faults.push(`text spills out of ${name(element)}`);
    for (const [other, b] of boxes.slice(place + 1)) {
      const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
      const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
      if (across > 0 && down > 0) faults.push(`${name(element)} overlaps ${name(other)}`);
    }
  });

  for (const path of document.querySelectorAll(".edges .edge")) {
    const points = pointsOf(path);
    for (const [element, box] of boxes) {
      const crosses = points.slice(1).some((point, place) => touches(points[place], point, box, scale));
      if (crosses) faults.push(`an edge crosses ${name(element)}`);
    }
  }

  const arrows = [...document.querySelectorAll(".edges [data-to]")];
  for (const arrow of arrows) {
    const state = document.querySelector(`[data-state="${CSS.escape(arrow.dataset.to)}"]`);
    const milestone = state.closest(".milestone");
    const standsForIt = milestone && (!milestone.open || milestone.querySelector(".state") === state);
    const ends = [state, standsForIt && milestone.firstElementChild].filter((each) => each && each.checkVisibility());
    const tip = pointsOf(arrow.querySelector(".edge")).at(-1);
    if (!ends.some((end) => touches(tip, tip, end.getBoundingClientRect(), -3 * scale))) {
      faults.push(`an edge misses ${arrow.dataset.to}`);
    }
  }
  const exits = all(".states > .stop > .exits, .milestone:not([open]) + .exits");
  const expected = exits.flatMap((list) => [...list.children]).filter((exit) => exit.dataset.to).length;
  if (arrows.length !== expected) faults.push(`${arrows.length} edges for ${expected} exits`);
  return faults;
}
