paths:
  - {match: "{engine}/**", hardware: Desk, override: false}
