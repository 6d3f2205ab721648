#!/usr/bin/env bash
# Prints what each threshold and branch of the rules is worth. The arguments are cargo's target folder, a pattern
# for the files of shared/core/src to sweep, and folders of films that `make accuracy` has audited.
set -euo pipefail

target=$(realpath "$1")
pattern=$2
shift 2
copy=$target/sweep/source
cargo build --quiet --release --locked --package frameaudit-probes --bin instrument
rm -rf "$copy"
mkdir -p "$copy"
git ls-files -z --cached --others --exclude-standard | tar --null --files-from - --ignore-failed-read -c | tar -x -C "$copy"
(
  cd "$copy/shared/core/src"
  find -- * -name '*.rs' | sort | grep -E "$pattern" | xargs "$target/release/instrument" >"$copy/probes.json"
  cat >>time.rs <<'RUST'
impl frameaudit_probes::Scale for Time {
    fn scaled(self, factor: f64) -> Time {
        Time(self.0.scaled(factor))
    }
}
RUST
  cargo add --quiet --offline frameaudit-probes
  RUSTFLAGS="--cap-lints allow" cargo build --quiet --release --package frameaudit-accuracy --target-dir "$target/sweep"
)
"$target/sweep/release/replay" --sweep "$copy/probes.json" "$@"
