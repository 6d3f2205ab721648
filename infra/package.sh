#!/usr/bin/env bash
# Builds the five Lambda zips into target/zips. cargo-lambda must be on the PATH, and the argument is ffmpeg's folder.
set -euo pipefail

target=${CARGO_TARGET_DIR:-target}
functions=(extractor scorer collector api scheduler)
# One build for all five compiles the SDKs once, and the linker drops what a function does not use.
cargo lambda build --release --locked --x86-64 --lambda-dir "$target/lambda" "${functions[@]/#/--package=frameaudit-}"
mkdir -p target/zips
for function in "${functions[@]}"; do
  rm -f "target/zips/$function.zip"
  zip --quiet --junk-paths "target/zips/$function.zip" "$target/lambda/frameaudit-$function/bootstrap"
done
zip --quiet --junk-paths target/zips/extractor.zip "$1"/*
du --apparent-size --human-readable target/zips/*.zip
