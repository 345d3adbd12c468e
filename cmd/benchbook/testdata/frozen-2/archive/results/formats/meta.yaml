hardware: Desk
date: 2026-03-01
