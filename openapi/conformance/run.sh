#!/usr/bin/env bash
# Usage: run.sh BINARY [SCHEMATHESIS OPTIONS]
# Holds that binary to its own OpenAPI document with Schemathesis, which goes to target/conformance.
set -euo pipefail
binary=$(realpath "${1:?give the path of the campaign-ledger binary}")
here=$(realpath "$(dirname "$0")")
work=$(realpath -m "$here/../../target/conformance")

[ -x "$work/bin/pip" ] || python3 -m venv "$work"
"$work/bin/pip" install --quiet --disable-pip-version-check --requirement "$here/requirements.txt"

# Schemathesis keeps what it learns in the working folder, and one run must not steer the next.
rm -rf "${work:?}/run" && mkdir "$work/run" && cd "$work/run"
export PYTHONPATH="$here/../../api/tests/faults" PYTHONHASHSEED=0 no_proxy=127.0.0.1
exec "$work/bin/python" -B "$here/check.py" "$binary" "${@:2}"
