hardware: Bench
columns:
  GPU: accelerator
  t/s: decode_tps
  first (ms): {field: ttft_s, unit: ms, stat: median}
