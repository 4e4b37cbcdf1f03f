// Deals the milestones into columns. It goes by their numbers of states, not by what is open, so
// that a click never sends a milestone to another column.

const NARROWEST = 250;
const USUAL = 310;
const SHRINKING = 0.82; // one more column is worth drawing the graph this much smaller
const WIDEST = 440;
const MOST_COLUMNS = 4;

/** Cuts the weights, in order, into at most `most` runs, of which the heaviest is the lightest it can be. */
function runsOf(weights, most) {
  for (let capacity = Math.max(...weights); ; capacity += 1) {
    const runs = [];
    let room = -1;
    weights.forEach((weight, place) => {
      if (weight > room) {
        runs.push([]);
        room = capacity;
      }
      runs.at(-1).push(place);
      room -= weight;
    });
    if (runs.length <= most) return runs;
  }
}

export function arrange(stage, width) {
  const style = getComputedStyle(stage);
  const gap = parseFloat(style.columnGap);
  const room = width - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight) + gap;
  const fitting = Math.min(MOST_COLUMNS, Math.max(1, Math.floor(room / SHRINKING / (USUAL + gap))));
  const stops = [...stage.querySelectorAll(".column > .stop")];
  const runs = runsOf(stops.map((stop) => Number(stop.dataset.weight)), fitting);
  const each = Math.min(WIDEST, Math.max(runs.length > 1 ? USUAL : NARROWEST, Math.floor(room / runs.length - gap)));
  stage.style.setProperty("--column", `${each}px`);

  const present = [...stage.querySelectorAll(".column")];
  if (`${present.map((column) => column.children.length)}` === `${runs.map((run) => run.length)}`) return;
  const columns = runs.map((run) => {
    const column = document.createElement("div");
    column.className = "column";
    column.append(...run.map((place) => stops[place]));
    return column;
  });
  for (const column of present) column.remove();
  stage.prepend(...columns);
}
