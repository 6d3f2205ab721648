#!/usr/bin/env bash
# Builds the five Lambda zips into target/zips. The first argument is ffmpeg's folder, and cargo-lambda must be on the
# PATH. A second names a folder of functions that are built already, for this machine: those zips suit only the emulator.
set -euo pipefail

lambda=${CARGO_TARGET_DIR:-target}/lambda
functions=(extractor scorer collector api scheduler)
if (($# > 1)); then
  lambda=$lambda-here
  for function in "${functions[@]}"; do
    install -D "$2/frameaudit-$function" "$lambda/frameaudit-$function/bootstrap"
  done
else
  # One build for all five compiles the SDKs once, and the linker drops what a function does not use.
  cargo lambda build --release --locked --x86-64 --lambda-dir "$lambda" "${functions[@]/#/--package=frameaudit-}"
fi
mkdir -p target/zips
for function in "${functions[@]}"; do
  rm -f "target/zips/$function.zip"
  zip --quiet --junk-paths "target/zips/$function.zip" "$lambda/frameaudit-$function/bootstrap"
done
zip --quiet --junk-paths target/zips/extractor.zip "$1"/*
du --apparent-size --human-readable target/zips/*.zip
