title: A trial
hardware: Loft
model: heron
quant: q4
accelerator: card
study: trial
baseline: old
redacted: false
workload: {task: text-generation, suite: chat, dataset: random, rate: 2, output_tokens: 128}
columns:
  day: {field: date, order: day-first}
  variant: {field: setting, name: variant}
  length: {field: input_tokens, k: 1024}
  rig: {field: detail, name: Case}
  speed: {field: decode_tps, case: prose}
runs:
  "1": {arm: old}
  "2": {arm: new, remeasures: kept/trial.csv/1}
