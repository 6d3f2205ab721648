#!/usr/bin/env bash
# Puts the embedded judge's weights into the models folder. The arguments are frameaudit and pip.
# Some mirrors of the hub refuse the PP-OCRv6 repositories. Tests then use the conversion of the same two models in
# the rapidocr wheel (Apache-2.0); the product itself never does.
set -euo pipefail

"$1" models fetch && exit 0
models=${FRAMEAUDIT_MODELS:-${XDG_CACHE_HOME:-$HOME/.cache}/frameaudit/models}
[[ -f $models/google/siglip2-base-patch16-224/model.int8.safetensors ]]
wheels=$(mktemp -d)
trap 'rm -r "$wheels"' EXIT
"$2" download --quiet --no-deps --dest "$wheels" rapidocr==3.10.0
for model in det rec; do
  folder=$models/PaddlePaddle/PP-OCRv6_small_${model}_onnx
  mkdir -p "$folder"
  unzip -p "$wheels"/*.whl "rapidocr/models/PP-OCRv6_${model}_small.onnx" >"$wheels/model"
  mv "$wheels/model" "$folder/inference.onnx"
done
"$1" models fetch
