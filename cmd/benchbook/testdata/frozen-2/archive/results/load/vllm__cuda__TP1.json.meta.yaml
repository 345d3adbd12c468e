telemetry: samples.csv
aliases: {backend: {cuda: CUDA}}
