#!/usr/bin/env bash
# Audits the sample film with the wheel, through the GitHub Action's own scripts, in a clean environment. The argument is
# cargo's target folder.
set -euo pipefail

models=${FRAMEAUDIT_MODELS:-${XDG_CACHE_HOME:-$HOME/.cache}/frameaudit/models}
action=$PWD/infra/action
wheel=$(realpath "$1"/dist/frameaudit-*.whl)
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
"$1/release/sample-film" "$work/my renders/tour.mp4"

cd "$work"
job=(env -i HOME="$work" RUNNER_TEMP="$work" GITHUB_PATH="$work/path" GITHUB_STEP_SUMMARY="$work/summary.md")
"${job[@]}" PATH=/usr/bin:/bin WHEEL="$wheel" "$action/install.sh"
code=0
"${job[@]}" PATH="$(cat path):/usr/bin:/bin" FRAMEAUDIT_MODELS="$models" FILMS="my renders" OPTIONS="--fail-under 90" \
  "$action/audit.sh" || code=$?
((code == 1))
grep -q '"fail_under": 90' audits/tour/verdict.json
grep -q repeated_shot summary.md
grep -q '<failure' audits/junit.xml
