paths:
  - {match: "**", hardware: Desktop}
  - {match: "**/ryzen_ai_halo/**", hardware: Halo box}
  - {match: "**/results-rpc/**", hardware: Two desktops over RPC}
