accelerator: 2 × RTX 3090
clock: client
