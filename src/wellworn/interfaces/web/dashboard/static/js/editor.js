// Adds, moves and removes the steps and warnings of a procedure's form.

const ACTS = {
  add(section) {
    const entry = section.querySelector("template").content.firstElementChild.cloneNode(true);
    section.querySelector(".entries").append(entry);
    entry.querySelector("textarea").focus();
  },
  // The neighbour is what moves, so that the button keeps the focus.
  up: (_, entry) => entry.previousElementSibling && entry.after(entry.previousElementSibling),
  down: (_, entry) => entry.nextElementSibling && entry.before(entry.nextElementSibling),
  remove(section, entry) {
    const next = entry.nextElementSibling?.querySelector("textarea");
    (next ?? section.querySelector("[data-entry=add]")).focus();
    entry.remove();
  },
};

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-entry]");
  if (button) ACTS[button.dataset.entry](button.closest("[data-entries]"), button.closest(".entry"));
});
