title: Second frozen archive
currency: EUR
machines:
  Desk: {bandwidth_gb_s: 936, price: 1800, price_per_hour: 0.4}
  Loft: {gpus: RTX 3090}
devices:
  RTX 3090: {bandwidth_gb_s: 936, memory_gb: 24}
models:
  Heron-8B: {parameters: 8.03B, dense: true}
  Stork-70B: {parameters: 70B, active_parameters: 7B}
paths:
  - {match: "load/{engine}__{backend}__TP{settings.tensor_parallel}.json", hardware: Desk}
aliases:
  backend: {BLAS: CPU}
  model: {heron: Heron-8B}
  quant: {q4: Q4_K_M}
  accelerator: {card: 1 × RTX 3090}
views:
  - {name: quants, title: "Which quant is fastest?", rows: [model], columns: [quant], metrics: [decode_tps], where: {hardware: Loft}}
targets: ["ttft_s.median<=2"]
