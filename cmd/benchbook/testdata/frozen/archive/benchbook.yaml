title: Frozen archive
description: Made-up figures that every later version must read the same way.
base_url: https://example.org/frozen/
repository: {url: "https://example.org/me/frozen", branch: trunk, path: archive}
machines:
  Study PC: {cpu: Eight cores, gpus: 1 × RTX 3060, memory: 32 GB, platform: Tower, storage: NVMe, os: Linux, aliases: [Desk]}
aliases:
  engine: {LM Studio: LMS}
rules: {outlier: "off", missing-identity: note}
accept:
  - {rule: missing-telemetry, path: desk/**, run: r1, field: ttft_s, reason: The harness did not stream.}
ignore: ["*.bak"]
