credit:
  publisher: fwdslsh
  source: fwdslsh/website, src/assets/model-ledger.json
  licence: CC BY 4.0

# The file's own rows spell these families out. Elsewhere "27B" could be any model.
aliases:
  model:
    27B: Qwen3.8-27B
    9B: Qwen3.5-9B
    35B MoE: Qwen3.6-35B-A3B
    Flash Next: Qwen3.8-Flash-Next

# A row whose runtime refers to another row by its file name has that row's setup.
# Where a row adds a repeat penalty to another, that other ran without one.
# Rows that say only "as above" stay unknown: the order that they refer to is lost.
runs:
  run-54: # 27b-q2-cuda
    settings: {repeat_penalty: "off"}
  run-32: &as-run-54
    engine: llama.cpp
    engine_version: b10820
    backend: CUDA
    settings: {kv_type: q8_0, speculation: MTP}
  run-48: *as-run-54
  run-55:
    <<: *as-run-54
    settings: {speculation: MTP, repeat_penalty: "off"}

  run-72: # flash-next-q2
    settings: {repeat_penalty: "off"}
  run-43:
    engine: llama.cpp
    engine_version: b10820
    backend: CUDA

  run-60: # a replicate of run-62
    engine: LM Studio
    engine_version: 2.37.0
    backend: CUDA

  run-69: # 27b-q4-b10964-pinned
    settings: {repeat_penalty: "off"}
  run-70:
    engine: llama.cpp
    engine_version: b10964
    backend: SYCL
