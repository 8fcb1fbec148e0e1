# What does it cost to keep `lobes` in a uniform buffer? Add `--dump out` to see each variant's picture.
shader: resize.comp

let: {WIDTH: 1920, HEIGHT: 1280}
images:
  picture: rgba8:@resize.png
  enlarged: rgba8:WIDTH x HEIGHT
samplers:
  picture: nearest:clamp  # beyond the edge, the last texel repeats
uniform:
  lobes: 3
threads: [WIDTH, HEIGHT]

# ubo is the shader as it is. hoisted reads the same buffer, and switches once to a body for each value.
vary: [lobes]
forms: [ubo, spec, hoisted]
values:
  lobes: 1..3
