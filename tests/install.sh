#!/usr/bin/env bash
# Installs frameaudit away from the checkout, from its packages and from a git URL, and audits a film with each.
# The git URL gives the last commit. Both builds are unoptimised and share their dependencies, which halves the time.
set -euo pipefail

root=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CARGO_TARGET_DIR=$work/target
libraries=(core prompts engine embedded aws)

cargo package --locked --allow-dirty --no-verify --package frameaudit "${libraries[@]/#/--package=frameaudit-}"
cd "$work"
patches=()
for package in target/package/*.crate; do
  tar -xzf "$package"
done
for library in "${libraries[@]}"; do
  patches+=(--config "patch.crates-io.frameaudit-$library.path='$(echo "$work/frameaudit-$library"-*)'")
done
cargo install --debug --root from-package --path frameaudit-[0-9]* "${patches[@]}"
cargo install --debug --root from-git --locked --git "file://$root" frameaudit

ffmpeg -v error -f lavfi -i testsrc=d=2 film.mp4
for installed in from-package from-git; do
  "$installed/bin/frameaudit" audit film.mp4 --judge none --out "$installed/audit"
  grep -q '<video' "$installed/audit/report.html"
done
