#!/usr/bin/env bash
# Packs the frameaudit binary that is its first argument, with the manual and the licences, into the folder that is its
# second. It prints the archive's path.
set -euo pipefail

name=frameaudit-$("$1" --version | cut -d ' ' -f 2)-$(rustc --print host-tuple)
staging=$(mktemp -d)
trap 'rm -r "$staging"' EXIT
mkdir -p "$staging/$name/bin" "$2"
install -s "$1" "$staging/$name/bin/frameaudit"
cp -r README.md CHANGELOG.md LICENSE-* docs "$staging/$name"
cp shared/embedded/silero/LICENSE "$staging/$name/LICENSE-SILERO"
tar -czf "$2/$name.tar.gz" -C "$staging" "$name"
(cd "$2" && sha256sum "$name.tar.gz" >"$name.tar.gz.sha256")
echo "$2/$name.tar.gz"
