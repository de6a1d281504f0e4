// All that is behind the tiles: the air, the sun, and a plain sphere while there are none.

struct Ray {
  @builtin(position) position: vec4f,
  @location(0) toward: vec3f,
}

@vertex fn vertex(@builtin(vertex_index) index: u32) -> Ray {
  let corner = vec2f(f32(index / 2), f32(index % 2)) * 4 - 1;
  return Ray(vec4f(corner, 0, 1), frame.forward + frame.right * (corner.x * frame.half_width) +
                                  frame.up * (corner.y * frame.half_height));
}

// Alpha is the share of the stars that shows.
@fragment fn fragment(in: Ray) -> @location(0) vec4f {
  let ray = normalize(in.toward);
  let eye = frame.zenith * (1 + frame.altitude / frame.radius);
  let room = 1 - dot(cross(eye, ray), cross(eye, ray));
  let far = -dot(eye, ray) - sqrt(max(room, 0));
  let is_body = frame.is_plain != 0 && room > 0 && far > 0;
  let air = haze(ray, select(1e9, far, is_body), 1);

  let from_sun = length(ray - frame.sun);
  var behind = vec3f(1, 0.96, 0.9) * (40 * ramp(from_sun, 0.006 + frame.pixel, 0.006) +
                                      1.5e-4 / (square(from_sun) + 1e-4) * exp(-8 * from_sun));
  if is_body {
    let cosine = dot(eye + ray * far, frame.sun);
    behind = frame.plain * (sunlight(1, cosine) * max(cosine, 0) + skylight(1, cosine));
  }
  let stars = select(air.kept.g * exp(-400 * air.light.g), 0, is_body);
  return vec4f((behind * air.kept + air.light) * frame.exposure, stars);
}
