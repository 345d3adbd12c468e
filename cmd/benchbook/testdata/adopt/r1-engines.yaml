paths:
  - {match: "**", accelerator: 8 × H200}
