import type { Controls } from "../generated/flight.js";

const radiansPerPixel = 0.003;
const radiansPerSecond = 1.2;

/** Gives the function that takes what the pilot has done since its last call. */
export function listenToPilot(canvas: HTMLElement): (seconds: number) => Controls {
  const down = new Set<string>();
  let moved = { x: 0, y: 0, wheel: 0 };
  canvas.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.code.startsWith("Arrow")) event.preventDefault();
    down.add(event.code);
  };
  canvas.onkeyup = ({ code }) => down.delete(code);
  canvas.onblur = () => down.clear();
  canvas.onpointerdown = ({ pointerId }) => canvas.setPointerCapture(pointerId);
  canvas.onpointermove = ({ pointerId, movementX, movementY }) => {
    if (!canvas.hasPointerCapture(pointerId)) return;
    moved.x += movementX;
    moved.y += movementY;
  };
  canvas.onwheel = (event) => {
    event.preventDefault();
    moved.wheel -= Math.sign(event.deltaY);
  };

  const axis = (more: string, less: string): number => +down.has(more) - +down.has(less);
  return (seconds) => {
    const { x, y, wheel } = moved;
    moved = { x: 0, y: 0, wheel: 0 };
    const haste = down.has("ShiftLeft") || down.has("ShiftRight") ? 5 : 1;
    const turn = radiansPerSecond * seconds;
    return {
      forward: haste * axis("KeyW", "KeyS") + 8 * wheel,
      right: haste * axis("KeyD", "KeyA"),
      up: haste * axis("KeyE", "KeyQ"),
      turnRight: turn * axis("ArrowRight", "ArrowLeft") + radiansPerPixel * x,
      lookUp: turn * axis("ArrowUp", "ArrowDown") - radiansPerPixel * y,
    };
  };
}
