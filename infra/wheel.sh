#!/usr/bin/env bash
# Packs the frameaudit binary that is its first argument as a Python wheel, into the folder that is its second. The third
# is a Python that has the `wheel` package.
set -euo pipefail

version=$("$1" --version | cut -d ' ' -f 2)
glibc=$(getconf GNU_LIBC_VERSION | cut -d ' ' -f 2)
staging=$(mktemp -d)
trap 'rm -r "$staging"' EXIT
about=$staging/frameaudit-$version.dist-info
mkdir -p "$about/licenses" "$2"
install -sD "$1" "$staging/frameaudit-$version.data/scripts/frameaudit"
cp LICENSE-* "$about/licenses"
cp shared/embedded/silero/LICENSE "$about/licenses/LICENSE-SILERO"
cat - README.md >"$about/METADATA" <<END
Metadata-Version: 2.4
Name: frameaudit
Version: $version
Summary: Audits narrated, subtitled films
License-Expression: MIT OR Apache-2.0
Description-Content-Type: text/markdown

END
cat >"$about/WHEEL" <<END
Wheel-Version: 1.0
Generator: frameaudit
Root-Is-Purelib: false
Tag: py3-none-manylinux_${glibc/./_}_$(uname -m)
END
"$3" -m wheel pack "$staging" --dest-dir "$2"
