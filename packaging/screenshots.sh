#!/bin/bash
# Makes the pictures in docs/images with the window itself. It needs no display.
#   packaging/screenshots.sh [FITSCOPE]    with a program that is already built, or else builds one
set -euo pipefail
# shellcheck source=packaging/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

program=${1:-$build_dir/bin/fitscope}
if (($# == 0)); then
    install_packages "${core_packages[@]}" "${window_packages[@]}"
    configure -DFITSCOPE_GUI=ON
    build fitscope
fi

samples=$root/resources/samples
mkdir -p "$root/docs/images"

picture() {
    local name=$1
    shift
    "$program" "$@" --export "$root/docs/images/$name.png"
}

picture window "$samples/unet320_int8.onnx" --target nucleo-n657x0-q
picture rewritten "$root/tests/data/rewrite/borders_int8.tflite" --runtime tflm --kernels cmsis-dsp -m 56K+0 --rewrite
picture compare "$samples/mobilenetv2_f32.onnx" "$samples/mobilenetv2_int8.onnx" -m 24K+8M
