# Which block size suits a scan? And is it faster to leave out the middle pass, in which one workgroup keeps the
# whole GPU waiting, and let every workgroup add up the earlier totals itself?
let:
  N: 4M
  SPANS: ceil(N / (8*BLOCK))

# Buffers have names, since each pass binds them in its own way. Their sizes follow the tuned value.
buffers:
  values: u32:N:random:0:100
  scanned: u32:N
  totals: u32:SPANS
  running_totals: u32:SPANS
  grand_total: u32:1
ignore: [totals, running_totals, grand_total]  # scratch space: only `scanned` must agree

variants:
  - name: three-passes
    passes:
      - {shader: scan.comp, bind: {0: values, 1: scanned, 2: totals}, groups: SPANS}
      - {shader: scan.comp, bind: {0: totals, 1: running_totals, 2: grand_total}, groups: 1}
      - {shader: scan_add.comp, bind: {0: running_totals, 1: scanned}, groups: SPANS}
  - name: two-passes
    passes:
      - {shader: scan.comp, bind: {0: values, 1: scanned, 2: totals}, groups: SPANS}
      - {shader: scan_add.comp, defines: [ADD_UP_TOTALS], bind: {0: totals, 1: scanned}, groups: SPANS}

tune:
  BLOCK: 64..1024:x4
