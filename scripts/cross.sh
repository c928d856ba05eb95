# shellcheck shell=bash
# Sourced by the scripts that test another target: has cargo build for it.

# Usage: cross_cargo TARGET COMMAND [ARGUMENT...]
# Where the target's standard library cannot be installed, it is built from the rust-src component.
cross_cargo() {
    local target=$1 command=$2 sysroot
    shift 2
    sysroot=$(rustc --print sysroot)
    export CARGO_PROFILE_DEV_DEBUG=false
    if [ -d "$sysroot/lib/rustlib/$target" ] ||
        { [ ! -d "$sysroot/lib/rustlib/src" ] && rustup target add "$target"; }; then
        cargo "$command" --locked --target "$target" "$@"
    elif [ -d "$sysroot/lib/rustlib/src" ]; then
        RUSTC_BOOTSTRAP=1 cargo "$command" -Zbuild-std --locked --target "$target" "$@"
    else
        echo "error: install the target $target, or the component rust-src" >&2
        return 1
    fi
}

# The examples would add wgpu and rapier to the build, and have no tests of their own.
# shellcheck disable=SC2034
PACKAGES=(--workspace --exclude cuesta-examples --exclude cuesta-capi)

# Every test program but those that need a Vulkan driver or a display.
WITHOUT_VULKAN=(--lib --bins)
for path in {checks,crates/*}/tests/{*.rs,*/main.rs}; do
    name=$(basename "${path%/main.rs}" .rs)
    if [ -f "$path" ] && [[ $name != pictures && $name != program && $name != header ]]; then
        WITHOUT_VULKAN+=(--test "$name")
    fi
done
# The tests in those that need one all the same.
# shellcheck disable=SC2034
SKIP_VULKAN=(--skip renderer --skip gpu::device)
