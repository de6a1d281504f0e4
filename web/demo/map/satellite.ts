// The animation. It leaves a dot at each frame, and a line across the gap before a late one.

const crossingMs = 4000;
const trailMs = 1800;
/** What browsers call a long task. */
const lateMs = 50;

function shape(name: string, attributes: Record<string, string>): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return element;
}

/** In percent of the map. */
function placeAt(time: number): { x: string; y: string } {
  const crossings = time / crossingMs;
  const y = 50 + 30 * Math.sin(1.15 * 2 * Math.PI * crossings);
  return { x: `${100 * (crossings % 1)}%`, y: `${y}%` };
}

export class Satellite {
  readonly #sky: Element;
  readonly #trail: { time: number; marks: SVGElement[] }[] = [];

  constructor(sky: Element) {
    this.#sky = sky;
  }

  draw(now: number): void {
    while (now - (this.#trail[0]?.time ?? now) > trailMs) {
      for (const mark of this.#trail.shift()!.marks) mark.remove();
    }
    const last = this.#trail.at(-1);
    last?.marks[0]!.setAttribute("r", "2");

    const { x, y } = placeAt(now);
    const marks = [this.#sky.appendChild(shape("circle", { cx: x, cy: y, r: "7" }))];
    // No line goes back across the map, from one crossing to the next.
    if (last && now - last.time > lateMs && now % crossingMs > last.time % crossingMs) {
      const from = placeAt(last.time);
      marks.push(shape("line", { x1: from.x, y1: from.y, x2: x, y2: y }));
      this.#sky.prepend(marks[1]!);
    }
    this.#trail.push({ time: now, marks });
  }
}
