credit: {publisher: Test lab, source: nowhere, licence: CC0-1.0}
aliases: {model: {Lark-80M: Lark}}
settings: {flash_attn: true}
notes: Made-up figures.
runs:
  r2: {engine_version: 0.10, backend: CUDA, quant: Q8_0, date: 2026-03-05, supersedes: r3, workload: {concurrency: 1}}
