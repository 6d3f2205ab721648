#!/usr/bin/env bash
# Audits the sample film with the release archive, where no Rust toolchain can be found. The argument is cargo's target
# folder.
set -euo pipefail

models=${FRAMEAUDIT_MODELS:-${XDG_CACHE_HOME:-$HOME/.cache}/frameaudit/models}
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
"$1/release/sample-film" "$work/tour.mp4"
(cd "$1/dist" && sha256sum --check ./*.sha256)
tar -xzf "$1"/dist/frameaudit-*.tar.gz --strip-components=1 -C "$work"
ln -s "$(command -v ffmpeg)" "$(command -v ffprobe)" "$work/bin"

cd "$work"
code=0
env -i PATH="$work/bin" HOME="$work" FRAMEAUDIT_MODELS="$models" frameaudit audit tour.mp4 || code=$?
# The sample film repeats a shot.
((code == 1))
grep -q '"rule": "repeated_shot"' tour.audit/verdict.json
grep -q '"judge": "embedded"' tour.audit/verdict.json
grep -q '<video' tour.audit/report.html
