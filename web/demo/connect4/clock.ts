export type Side = "you" | "rival";

const turnMs = 4000;

function timeText(ms: number): string {
  const tenths = Math.floor(ms / 100);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

/** A chess clock. Script moves it at each frame, so it would stop if the page were kept busy. */
export class Clock {
  /** The longest frame since a side's turn began. */
  worstFrameMs = 0;
  #spent = { you: 0, rival: 0 };
  #running: Side | undefined;
  #lastFrame = performance.now();

  constructor(hand: Element, faces: Record<Side, Element>) {
    const draw = (): void => {
      requestAnimationFrame(draw);
      const now = performance.now();
      if (this.#running) this.#spent[this.#running] += now - this.#lastFrame;
      this.worstFrameMs = Math.max(this.worstFrameMs, now - this.#lastFrame);
      this.#lastFrame = now;
      const { you, rival } = this.#spent;
      hand.setAttribute("transform", `rotate(${(((you + rival) % turnMs) / turnMs) * 360})`);
      faces.you.textContent = timeText(you);
      faces.rival.textContent = timeText(rival);
    };
    draw();
    // A hidden tab gets no frames, and that is no stall.
    document.addEventListener("visibilitychange", () => (this.#lastFrame = performance.now()));
  }

  run(side: Side | undefined): void {
    this.#running = side;
    this.worstFrameMs = 0;
  }

  reset(): void {
    this.#spent = { you: 0, rival: 0 };
  }
}
