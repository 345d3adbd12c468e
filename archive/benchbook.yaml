title: benchbook starter archive
description: LLM inference on seven machines, from four published result files.

# The snapshot describes its own five machines.
machines:
  Core i5 · Radeon AI PRO R9700:
    cpu: Intel Core i5-8400
    gpus: 1 × AMD Radeon AI PRO R9700 · 32 GB
    memory: 15.52 GiB
  NVIDIA GB10:
    gpus: NVIDIA GB10
    memory: 128 GB unified
    aliases: ["NVIDIA GB10, 128 GB unified memory"]
