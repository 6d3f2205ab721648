#!/usr/bin/env bash
# Audits the films on the lines of $FILMS, or else the config's, with the flags in $OPTIONS.
set -euo pipefail

mapfile -t films < <(grep . <<<"${FILMS?}")
# With no delimiter, read takes every line, and fails at their end.
read -rd "" -a options <<<"${OPTIONS?}" || true
options+=(--out audits --junit audits/junit.xml --markdown "$GITHUB_STEP_SUMMARY")
if ((${#films[@]})); then
  exec frameaudit audit "${options[@]}" -- "${films[@]}"
fi
exec frameaudit run "${options[@]}"
