clock: engine
columns:
  GPU: accelerator
  LLM: model
  pp512: {field: prefill_tps, stat: mean, workload: {input_tokens: 512, output_tokens: 0, concurrency: 1}}
  tg128: {field: decode_tps, stat: mean, workload: {input_tokens: 0, output_tokens: 128, concurrency: 1}}
  VRAM: {field: peak_gpu_memory_gib, unit: GiB}
  Result: status
