# shellcheck shell=bash
# Sourced by the other scripts: finds missing system packages, and installs them where it can.

RUN_PACKAGES=(libvulkan1 libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0)
# shellcheck disable=SC2034
TEST_PACKAGES=(mesa-vulkan-drivers vulkan-validationlayers weston xvfb xauth xdotool)
# For the programs in C and C++.
TEST_PACKAGES+=(build-essential cmake pkgconf libvulkan-dev glslang-tools)
command -v npm >/dev/null || TEST_PACKAGES+=(nodejs npm)

# Mesa drives AMD and Intel cards, and brings lavapipe for machines with no GPU.
if ! compgen -G '/usr/share/vulkan/icd.d/*.json' >/dev/null &&
    ! compgen -G '/etc/vulkan/icd.d/*.json' >/dev/null; then
    RUN_PACKAGES+=(mesa-vulkan-drivers)
fi
command -v cc >/dev/null || RUN_PACKAGES+=(build-essential)

need_packages() {
    if ! command -v cargo >/dev/null; then
        echo "error: cargo was not found; install Rust from https://rustup.rs" >&2
        exit 1
    fi
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        case "$(uname -s)" in
            Darwin) echo "note: Cuesta needs the Vulkan SDK, which brings MoltenVK and validation." ;;
            Linux) echo "note: Cuesta needs your distribution's equivalents of: $*" ;;
            *) echo "note: Cuesta needs a current graphics driver, and its tests the Vulkan SDK." ;;
        esac >&2
        return
    fi

    local package missing=() as_root=()
    for package in "$@"; do
        if [[ "$(dpkg-query -W -f '${Status}' "$package" 2>/dev/null)" != *"ok installed"* ]]; then
            missing+=("$package")
        fi
    done
    [ ${#missing[@]} -gt 0 ] || return 0

    echo "Installing missing system packages: ${missing[*]}" >&2
    [ "$(id -u)" -eq 0 ] || as_root=(sudo)
    # One unreachable source makes the update fail, though the packages may still be had.
    "${as_root[@]}" apt-get update -qq >&2 || true
    if ! "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2; then
        echo "error: they could not be installed; as root, run: apt-get install ${missing[*]}" >&2
        exit 1
    fi
}
