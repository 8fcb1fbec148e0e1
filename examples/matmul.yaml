# Which tile makes a matrix product fastest?
#
#   unswitch tune examples/matmul.yaml
#
# Without a GPU, add --let SIDE=128 --trials 30.
shader: matmul.comp
let: {SIDE: 2K, WIDTH: 16, HEIGHT: 16}
spec: {0: WIDTH, 1: HEIGHT}
push: {m: SIDE, n: SIDE, k: SIDE}
buffers:
  0: f32:m*k:random:0:1
  1: f32:k*n:random:0:1
  2: f32:m*n
groups: [ceil(n/(WIDTH*COLUMNS)), ceil(m/(HEIGHT*ROWS))]
rtol: 1e-4
tune:
  WIDTH: 4..64:x2
  HEIGHT: 2..32:x2
  ROWS: 1..16:x2
  COLUMNS: 1..8:x2
  DEPTH: 4..64:x2
  PADDING: [0, 1, 4]
where:
  - WIDTH*HEIGHT >= 32 && WIDTH*HEIGHT <= 1024
  - ROWS*COLUMNS <= 64
  - 4*(HEIGHT*ROWS*(DEPTH+PADDING) + DEPTH*WIDTH*COLUMNS) <= 32K # bytes of shared memory
