# Is it worth building a pipeline for each shape of the lookup, to be rid of the division?
shader: lookup.comp

let: {ROWS: 16K, COUNT: 64K, WIDTH: 96}
buffers:
  table: f32:ROWS*WIDTH:random
  chosen: u32:COUNT:random:0:ROWS-1  # nothing checks an access through an address, so these must fit
  copied: f32:COUNT*WIDTH
push:
  table: address(table)
  chosen: address(chosen)
  copied: address(copied)
  count: COUNT
  width: WIDTH
threads: COUNT*WIDTH

# That is `count` and `width`. An address is known only at run time, and stays where it is.
vary: ["push:*"]
forms: [push, spec]
