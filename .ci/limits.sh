#!/usr/bin/env bash
# Tries oversized and lopsided archives under a cap on memory and time. Needs Go, make and Python.
set -euo pipefail
cd "$(dirname "$0")/.."
make try-limits
