// Panning and zooming an element, by pointer, wheel and keys.

const DRAG = 4; // Pixels that a click may move.
const PANS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

export class Camera {
  /** A point of the world is at `point * scale + (x, y)` on the element. */
  x = 0;
  y = 0;
  scale = 1;
  /** Whether the user has chosen this view. If not, it keeps all of the `world` in sight. */
  isUserSet = false;
  world = [0, 0, 1, 1];
  width = 1;
  height = 1;

  /** `hooks` has `moved()`, and may have `clicked(x, y)` and `hovered(x, y, event)`. */
  constructor(element, { closest, closestFit, margin }, hooks) {
    this.element = element;
    this.closest = closest;
    this.closestFit = closestFit;
    this.margin = margin;
    this.hooks = hooks;
    new ResizeObserver(() => this.measure()).observe(element.parentElement);
    element.addEventListener("pointerdown", (event) => this.#drag(event));
    element.addEventListener("pointermove", (event) => {
      if (!event.buttons) hooks.hovered?.(...this.#pointed(event), event);
    });
    element.addEventListener(
      "wheel",
      (event) => {
        event.preventDefault();
        const pace = event.deltaMode ? 0.05 : event.ctrlKey ? 0.01 : 0.0018;
        this.zoom(Math.exp(-event.deltaY * pace), ...this.#onElement(event));
      },
      { passive: false },
    );
  }

  measure() {
    const { width, height } = this.element.getBoundingClientRect();
    if (!width || !height) return;
    this.x += (width - this.width) / 2;
    this.y += (height - this.height) / 2;
    Object.assign(this, { width, height });
    this.show(this.world);
  }

  /** Take a new world: `[left, top, width, height]`. */
  show(world) {
    this.world = world;
    if (this.isUserSet) this.hooks.moved();
    else this.fit();
  }

  fit() {
    const [left, top, width, height] = this.world;
    this.isUserSet = false;
    this.scale = this.#fittingScale;
    this.centre(left + width / 2, top + height / 2);
  }

  centre(x, y) {
    this.x = this.width / 2 - x * this.scale;
    this.y = this.height / 2 - y * this.scale;
    this.hooks.moved();
  }

  sees(x, y) {
    const [across, down] = this.toScreen(x, y);
    return across > 20 && across < this.width - 20 && down > 20 && down < this.height - 20;
  }

  /** Bring a point into sight if it is not, at a scale of at least `least`. */
  reveal(x, y, least = 0) {
    if (this.sees(x, y) && this.scale >= least) return;
    this.isUserSet = true;
    this.scale = Math.max(this.scale, least);
    this.centre(x, y);
  }

  zoom(factor, x = this.width / 2, y = this.height / 2) {
    const scale = Math.min(this.closest, Math.max(this.#fittingScale / 2, this.scale * factor));
    const grown = scale / this.scale;
    this.scale = scale;
    this.pan((x - this.x) * (1 - grown), (y - this.y) * (1 - grown));
  }

  pan(dx, dy) {
    this.x += dx;
    this.y += dy;
    this.isUserSet = true;
    this.hooks.moved();
  }

  /** Act on a key, and say whether it was one of the camera's. */
  key({ key }) {
    if (key in PANS) this.pan(...PANS[key].map((sign) => 70 * sign));
    else if (key === "+" || key === "=") this.zoom(1.4);
    else if (key === "-") this.zoom(1 / 1.4);
    else if (key === "0") this.fit();
    else return false;
    return true;
  }

  toScreen(x, y) {
    return [x * this.scale + this.x, y * this.scale + this.y];
  }

  toWorld(x, y) {
    return [(x - this.x) / this.scale, (y - this.y) / this.scale];
  }

  /** The visible part of the world, with a margin: left, top, right and bottom. */
  sight(margin = 0) {
    return [
      ...this.toWorld(-margin, -margin),
      ...this.toWorld(this.width + margin, this.height + margin),
    ];
  }

  get #fittingScale() {
    const room = (length, axis) =>
      Math.max(40, length - 2 * this.margin[axis]) / this.world[2 + axis];
    return Math.min(this.closestFit, room(this.width, 0), room(this.height, 1));
  }

  #onElement({ clientX, clientY }) {
    const { left, top } = this.element.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  #pointed(event) {
    return this.toWorld(...this.#onElement(event));
  }

  #drag(down) {
    if (down.button > 1) return;
    const held = new AbortController();
    const listen = (type, listener) => addEventListener(type, listener, { signal: held.signal });
    let last = down;
    listen("pointermove", (event) => {
      const [dx, dy] = [event.clientX - last.clientX, event.clientY - last.clientY];
      if (event.pointerId !== down.pointerId || (last === down && Math.hypot(dx, dy) < DRAG))
        return;
      last = event;
      this.pan(dx, dy);
    });
    listen("pointercancel", () => held.abort());
    listen("pointerup", (event) => {
      held.abort();
      if (last === down) this.hooks.clicked?.(...this.#pointed(event), down);
    });
  }
}
