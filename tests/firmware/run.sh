#!/bin/bash
# Compiles int8 models to C, and runs them on an emulated Cortex-M4 and M55. At each budget their
# outputs must equal this computer's, and their constants must take the flash that was promised.
# It prints the M4's code, stack and instructions. It needs a finished build.
#   tests/firmware/run.sh [MODEL...]
set -euo pipefail
# shellcheck source=packaging/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../packaging/common.sh"

install_packages gcc-arm-none-eabi libnewlib-arm-none-eabi qemu-system-arm jq
here=$root/tests/firmware
cli=$build_dir/bin/fitscope-cli
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
models=("$@")
((${#models[@]} > 0)) || models=("$root"/resources/samples/{digits_int8.tflite,unet_small_int8.onnx}
    "$root"/tests/data/tflite/{dscnn_float_io,resize_nearest_int8}.tflite)

flags=(-O2 -Wall -Wextra -Werror -ffunction-sections -ffp-contract=off "-Wl,--gc-sections" -I"$work/c")
declare -A machines=([m4]=mps2-an386 [m55]=mps3-an547)
instructions_a_tick=40 # On the M4.

# for_chip CHIP ARGUMENTS: links with the runtime, which is compiled once a chip.
for_chip() {
    local chip=$1 compiler=(cc)
    shift
    [[ $chip == computer ]] || compiler=(arm-none-eabi-gcc "-mcpu=cortex-$chip" -mthumb
        -mfloat-abi=hard -nostartfiles --specs=nosys.specs)
    if [[ ! -d $work/$chip ]]; then
        mkdir "$work/$chip"
        (cd "$work/$chip" && "${compiler[@]}" -std=c99 -pedantic "${flags[@]}" -c "$work"/c/fitscope_*.c)
    fi
    "${compiler[@]}" "${flags[@]}" "$work/c/model.c" "$work/$chip"/*.o "$@" -lm -o "$work/program"
}

# Prints the digest, the ticks and the stack.
emulate() {
    for_chip "$1" "$here/probe.c" "$here/board.c" -T "$here/board.ld" -Wl,-e,reset
    timeout 300 qemu-system-arm -machine "${machines[$1]}" -display none -serial none -monitor none \
        -nic none -semihosting -icount shift=0 -kernel "$work/program" 2>&1 | grep -E '^[0-9 ]+$'
}

section_bytes() {
    arm-none-eabi-size -A "$1" | awk -v name="$2" '$1 == name { print $2 }'
}

fail() {
    echo "$model at $budget: $1" >&2
    exit 1
}

printf '%-28s %10s %6s %6s %13s %7s %8s\n' Model Budget Code Stack Instructions "a MAC" Tiling
for model in "${models[@]}"; do
    expected=
    untiled=
    for budget in $("$cli" analyze "$model" --json |
        jq -r '.memory | "\(.untiled_bytes)+0", "\(.no_pool_floor_bytes)+0", .floor_bytes'); do
        "$cli" compile "$model" -m "$budget" -o "$work/c" --json >"$work/plan.json"
        for_chip computer "$here/probe.c" "$here/computer.c"
        digest=$("$work/program")
        [[ $digest == "${expected:=$digest}" ]] || fail "the outputs differ from the untiled ones"
        read -r digest ticks stack < <(emulate m55) || fail "the M55 stopped"
        [[ $digest == "$expected" ]] || fail "the M55's outputs differ"
        read -r digest ticks stack < <(emulate m4) || fail "the M4 stopped"
        [[ $digest == "$expected" ]] || fail "the M4's outputs differ"

        for_chip m4 -Wl,-e,model_run
        flash=$(section_bytes "$work/program" .rodata)
        ((flash <= $(jq .flash.plan_bytes "$work/plan.json"))) || fail "it takes $flash bytes of flash"
        instructions=$((ticks * instructions_a_tick))
        # What tiling adds beyond its extra MACs.
        read -r each added < <(jq -r --argjson now $instructions --argjson before "${untiled:=$instructions}" \
            '"\($now / .model.macs) \(100 * ($now / $before - 1 - .memory.recompute))"' "$work/plan.json")
        printf '%-28s %10s %6d %6d %13d %7.2f %7.1f%%\n' "$(basename "$model")" "$budget" \
            "$(section_bytes "$work/program" .text)" "$stack" $instructions "$each" "$added"
    done
done
