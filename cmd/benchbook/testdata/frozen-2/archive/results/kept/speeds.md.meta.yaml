hardware: Loft
workload: {input_tokens: 512, output_tokens: 128, concurrency: 1}
tables:
  - under: By model
    heading: model
    columns:
      engine: {field: engine, fill: true}
      prefill: {field: prefill_tps, decimal: point}
      decode: decode_tps
      outcome: {field: status, complete: [fine]}
    accelerator: RTX 3090
  - under: By column
    hardware: Loft
    model: Stork-70B
    quant: Q4_K_M
    engine: llama.cpp
    engine_version: b7001
    backend: CUDA
    date: 2026-03-02
    settings: {gpu_layers: 99}
    workload: {depth: 0}
    columns:
      Stork-70B:
        {field: decode_tps, hardware: Loft, accelerator: RTX 3090, model: Stork-70B, quant: Q4_K_M, engine: llama.cpp,
         engine_version: b7001, backend: CUDA, date: 2026-03-02, settings: {context: 4096}}
  - {under: Prices, ignore: true}
runs:
  "3": {status: failed, failure: device lost}
