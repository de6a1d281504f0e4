// Goes before sky.wgsl and cull.wgsl. The camera follows the renderer's own clock, so that it moves
// whether or not the main thread does.

struct Signals { delta: f32, frame: f32, elapsed: f32, target_fps: f32 }
struct View { aspect: f32, yaw: f32, pitch: f32, distance: f32 }

@group(0) @binding(0) var<uniform> signals: Signals;
@group(0) @binding(1) var<uniform> view: View;

const sun_radius = 3.2;

/// From the world, where the sun is at the origin, to the eye's space, which looks along +z.
struct Camera { turn: mat3x3f, sun: vec3f }

fn camera() -> Camera {
  let yaw = view.yaw + 0.02 * signals.elapsed;
  let eye = view.distance * vec3f(cos(view.pitch) * vec2f(cos(yaw), sin(yaw)), sin(view.pitch));
  let ahead = normalize(view.distance * vec3f(0.24 * sin(yaw), -0.24 * cos(yaw), -0.13) - eye);
  let right = normalize(cross(ahead, vec3f(-0.14 * sin(yaw), 0.14 * cos(yaw), 1)));
  let turn = transpose(mat3x3f(right, cross(right, ahead), ahead));
  return Camera(turn, turn * -eye);
}

/// What the eye's x and y are scaled by, on the way to clip space.
fn lens() -> vec2f { return vec2f(2 / view.aspect, 2); }
