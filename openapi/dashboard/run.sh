#!/usr/bin/env bash
# Usage: run.sh BINARY
# Generates a Python client from openapi.json, and runs the example dashboard with it against that binary.
# Then it runs the recipes of the manual.
# The tools and the client go to target/dashboard.
set -euo pipefail
binary=$(realpath "${1:?give the path of the campaign-ledger binary}")
cd "$(dirname "$0")"
# shellcheck source=api/tests/harness/setup.sh
source ../../api/tests/harness/setup.sh
work=$repository/target/dashboard
use_venv "$work/venv" --requirement requirements.txt

rm -rf "${work:?}/client" && mkdir "$work/client"
export RUFF_NO_CACHE=true PYTHONPATH="$work/client:$PYTHONPATH" MYPYPATH="$work/client"
openapi-python-client generate --path ../openapi.json --config generator.yml --meta none \
    --output-path "$work/client/ledger_client" >"$work/generator.log" 2>&1 || { cat "$work/generator.log"; exit 1; }
# It warns that it leaves out the TOML form of a scenario. It must not leave out a schema or a route.
if grep -A4 -E 'Unable to (process|parse)|will not be generated' "$work/generator.log"; then exit 1; fi

ruff check .
ruff format --check .
mypy --strict --follow-imports silent --cache-dir "$work/mypy" dashboard.py
python check.py "$binary"
python recipes.py "$binary"
