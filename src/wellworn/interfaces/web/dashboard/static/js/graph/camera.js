// Pan and zoom: by mouse, wheel, touch and keys.

const SMALLEST = 0.1;
const LARGEST = 2;
const ZOOM_STEP = 1.25;
const KEY_STEP = 60;
const DRAG_FROM = 5; // a shorter move is a click
const MARGIN = 24;
const KEPT_IN_SIGHT = 120;

const clamp = (value, least, most) => Math.min(most, Math.max(least, value));

export class Camera {
  #x = 0;
  #y = 0;
  #scale = 1;
  #pointers = new Map();

  constructor(viewport, stage) {
    Object.assign(this, { viewport, stage });
    viewport.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    viewport.addEventListener("keydown", (event) => this.#key(event));
    viewport.addEventListener("pointerdown", (event) => {
      if (event.button === 0) this.#pointers.set(event.pointerId, event);
    });
    viewport.addEventListener("pointermove", (event) => this.#drag(event));
    for (const ending of ["pointerup", "pointercancel"]) {
      addEventListener(ending, (event) => {
        this.#pointers.delete(event.pointerId);
        viewport.classList.remove("dragged");
      });
    }
    viewport.addEventListener("focusin", ({ target }) => {
      if (target !== viewport && target.matches(":focus-visible")) this.reveal(target, false);
    });
  }

  #place(x, y, scale, glide) {
    const { viewport, stage } = this;
    this.#x = clamp(x, KEPT_IN_SIGHT - stage.offsetWidth * scale, viewport.clientWidth - KEPT_IN_SIGHT);
    this.#y = clamp(y, KEPT_IN_SIGHT - stage.offsetHeight * scale, viewport.clientHeight - KEPT_IN_SIGHT);
    this.#scale = scale;
    stage.classList.toggle("gliding", glide);
    stage.style.transform = `translate(${Math.round(this.#x)}px, ${Math.round(this.#y)}px) scale(${scale})`;
  }

  pan(right, down, glide = false) {
    this.#place(this.#x + right, this.#y + down, this.#scale, glide);
  }

  /** About the pointer, or else about the middle. */
  zoom(factor, pointer) {
    const frame = this.viewport.getBoundingClientRect();
    const x = pointer ? pointer.clientX - frame.left : frame.width / 2;
    const y = pointer ? pointer.clientY - frame.top : frame.height / 2;
    const scale = clamp(this.#scale * factor, SMALLEST, LARGEST);
    const change = scale / this.#scale;
    this.#place(x - (x - this.#x) * change, y - (y - this.#y) * change, scale, !pointer);
  }

  /** The whole graph, or its start if that would take a scale below `least`. */
  fit(least = SMALLEST, glide = true) {
    const { clientWidth: width, clientHeight: height } = this.viewport;
    const { offsetWidth, offsetHeight } = this.stage;
    const across = Math.min(1, width / offsetWidth);
    const whole = Math.min(across, height / offsetHeight);
    const scale = whole >= least ? whole : Math.max(across, least);
    const spare = (room, size) => Math.max(0, (room - size * scale) / 2);
    this.#place(spare(width, offsetWidth), Math.min(MARGIN, spare(height, offsetHeight)), scale, glide);
  }

  /** Pans no further than it takes to show the element, or its start if it is too large. */
  reveal(element, glide = true) {
    const [origin, box] = [this.stage, element].map((each) => each.getBoundingClientRect());
    const toScreen = (this.#scale * this.stage.offsetWidth) / origin.width; // it may be in mid-glide
    const shift = (start, size, room) => Math.max(MARGIN - start, Math.min(0, room - MARGIN - start - size));
    this.pan(
      shift(this.#x + (box.left - origin.left) * toScreen, box.width * toScreen, this.viewport.clientWidth),
      shift(this.#y + (box.top - origin.top) * toScreen, box.height * toScreen, this.viewport.clientHeight),
      glide,
    );
  }

  move(name) {
    if (name === "fit") this.fit();
    else this.zoom(name === "in" ? ZOOM_STEP : 1 / ZOOM_STEP);
  }

  #wheel(event) {
    event.preventDefault();
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 16;
    if (event.ctrlKey || event.metaKey) this.zoom(2 ** clamp(-event.deltaY / 60, -0.3, 0.3), event);
    else this.pan(-event.deltaX * pixels, -event.deltaY * pixels);
  }

  #key(event) {
    const way = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
    const move = { "+": "in", "=": "in", "-": "out", 0: "fit" }[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey || !(way || move)) return;
    event.preventDefault();
    if (way) this.pan(way[0] * KEY_STEP, way[1] * KEY_STEP, true);
    else this.move(move);
  }

  #drag(event) {
    const before = this.#pointers.get(event.pointerId);
    const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    if (!before || (!this.viewport.matches(".dragged") && apart(before, event) < DRAG_FROM)) return;
    this.viewport.classList.add("dragged");
    this.viewport.setPointerCapture(event.pointerId); // so that the drag does not end in a click
    this.#pointers.set(event.pointerId, event);
    const other = [...this.#pointers.values()].find((pointer) => pointer !== event);
    if (other) this.zoom(apart(event, other) / (apart(before, other) || 1), other);
    else this.pan(event.clientX - before.clientX, event.clientY - before.clientY);
  }
}
