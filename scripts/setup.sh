# What the scripts share: installing missing packages, and building. Source it from the root.

# Python tools that the system lacks, or has in too old a version, are kept here.
tools=$PWD/.tools
PATH=$tools/bin:$PATH

has_header() {
    cc -E -x c - <<<"#include <$1>" &>/dev/null
}

# Whether what a Debian package provides is here, however it was installed.
is_present() {
    case $1 in
    gcc) command -v cc ;;
    libc6-dev) has_header stdio.h ;;
    meson | pkg-config) command -v "$1" ;;
    ninja-build) command -v ninja ;;
    libcmocka-dev) has_header cmocka.h ;;
    libdlpack-dev) has_header dlpack/dlpack.h ;;
    libxxhash-dev) has_header xxhash.h ;;
    libzip-dev) has_header zip.h ;;
    ocl-icd-opencl-dev) has_header CL/cl.h ;;
    pocl-opencl-icd) grep -rqs pocl /etc/OpenCL/vendors ;;
    *) [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1") == installed ]] ;;
    esac &>/dev/null
}

# Installs those of the named Debian packages that are missing. Where it cannot, it names them and
# carries on, as the build may do without some.
install_packages() {
    local package missing=() as_root=(env DEBIAN_FRONTEND=noninteractive)
    for package; do
        is_present "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
    if command -v apt-get >/dev/null && command -v "${as_root[0]}" >/dev/null; then
        echo "Installing missing packages: ${missing[*]}"
        "${as_root[@]}" apt-get update -qq || echo "Using the package lists already here."
        "${as_root[@]}" apt-get install -qq "${missing[@]}" >/dev/null && return 0
    fi
    echo "Please install what Debian and Ubuntu call: ${missing[*]}" >&2
}

# Prints where apt gets Debian's main archive, whether it knows the release by name or by age.
debian_mirror() {
    # shellcheck disable=SC2016 # The variables are apt's.
    apt-get indextargets --no-release-info --format '$(RELEASE) $(REPO_URI)' 'Component: main' |
        awk '$1 ~ /^(bookworm|(old)*stable)$/ && !found++ { print $2 }'
}

install_python_tools() {
    install_packages python3-venv
    echo "Installing into $tools: $*"
    [[ -x $tools/bin/pip ]] || python3 -m venv "$tools"
    "$tools/bin/pip" install --quiet --disable-pip-version-check "$@"
    hash -r
}

install_build_packages() {
    install_packages gcc libc6-dev meson ninja-build pkg-config libxxhash-dev libzip-dev \
        ocl-icd-opencl-dev pocl-opencl-icd
    if [[ $(meson --version) == 0.* ]]; then
        install_python_tools 'meson>=1.0'
    fi
}

# configure FOLDER [OPTION...] makes a build folder, or brings one up to date.
configure() {
    if [[ -f $1/build.ninja ]]; then
        meson setup --reconfigure "$@"
    else
        meson setup "$@"
    fi
}
