#!/usr/bin/env bash
# Puts ffmpeg, and the frameaudit of the wheel at $WHEEL, on the path of a GitHub job's later steps.
set -euo pipefail

command -v ffmpeg >/dev/null || "$(dirname "$0")/../install-packages.sh" ffmpeg
python3 -m venv "$RUNNER_TEMP/frameaudit"
"$RUNNER_TEMP/frameaudit/bin/pip" install --quiet --no-index -- "$WHEEL"
# The environment's own python must not hide the job's.
mkdir "$RUNNER_TEMP/frameaudit/path"
ln -s ../bin/frameaudit "$RUNNER_TEMP/frameaudit/path"
echo "$RUNNER_TEMP/frameaudit/path" >>"$GITHUB_PATH"
