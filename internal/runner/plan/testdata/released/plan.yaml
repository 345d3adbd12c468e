title: Interrupted in the first release
hardware: rig
remote: true
quant: Q4_0
command: [sh, -c, 'exec "$TEST_SERVER"']
env: {TEST_SERVER_PORT: "{port}"}
arms: [{name: a}, {name: b, model_name: Heron-8B, engine: mock, engine_version: "2", settings: {fast: "on"}}]
workload: {input_tokens: 64, output_tokens: 4, requests: 1, warmup: 0}
