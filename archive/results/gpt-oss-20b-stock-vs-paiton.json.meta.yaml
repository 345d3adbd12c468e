# The machine and the engine are from the publisher's BENCHMARKS.md, which gives no date.
title: gpt-oss-20b, stock vLLM against Paiton
hardware: Core i5 · Radeon AI PRO R9700
accelerator: 1 × Radeon AI PRO R9700 32 GB
engine: vLLM
engine_version: "0.26"
# original_runtime_recheck is a second stock arm.
baseline: stock
credit:
  publisher: Eliovp-BV
  source: Eliovp-BV/paiton-vllm-plugin, models/GPT-OSS-20B/results.json
  licence: Apache-2.0
