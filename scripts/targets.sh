# What each script in scripts/portability.d/ starts with. The script runs from the root, and passes
# if it reaches its end.
source scripts/setup.sh

# The target's own folder. Drivers go here, where no other program finds them.
folder=$PWD/build-portability/$(basename "$0" .sh)
mkdir -p "$folder"
export XDG_CACHE_HOME=$folder/cache POCL_CACHE_DIR=$folder/cache/pocl
unset SAMEFOLD_BACKEND SAMEFOLD_CACHE_DIR

# once COMMAND... runs the command, unless the same one has already succeeded for this target.
once() {
    local stamp
    stamp=$folder/.done-$(md5sum <<<"$*" | cut -c -12)
    if [[ ! -f $stamp ]]; then
        "$@"
        touch "$stamp"
    fi
}

# unpack_packages RELEASE ARCHITECTURE PACKAGE... unpacks Debian's packages, with all that they
# depend on, in $folder/root. They come from the system's mirror, and leave the system as it is.
unpack_packages() {
    local state=$folder/apt mirror package
    mirror=$(debian_mirror)
    : "${mirror:?apt has no source for Debian 12}"
    mkdir -p "$state"/{lists,archives}/partial "$folder/root"
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $1 main" \
        >"$state/sources.list"
    local apt=(apt-get -qq -o Dir::State="$state" -o Dir::State::status=/dev/null
        -o Dir::Cache="$state" -o Dir::Etc::SourceList="$state/sources.list"
        -o Dir::Etc::SourceParts=- -o APT::Architecture="$2" -o APT::Architectures="$2"
        -o APT::Sandbox::User="$(id -un)" -o Debug::NoLocking=true)
    echo "Unpacking into $folder/root: ${*:3}"
    "${apt[@]}" update --error-on=any
    "${apt[@]}" install --download-only --no-install-recommends "${@:3}"
    for package in "$state"/archives/*.deb; do
        dpkg-deb --extract "$package" "$folder/root"
    done
    rm -r "$state"
}

# unpack_wheels REQUIREMENT... unpacks Python wheels, and none that they depend on, in $folder/wheels.
unpack_wheels() {
    install_packages python3-venv
    echo "Unpacking into $folder/wheels: $*"
    python3 -m venv "$folder/pip"
    "$folder/pip/bin/pip" install --quiet --disable-pip-version-check --no-deps --upgrade \
        --target "$folder/wheels" "$@"
}

# build_here TARGET... builds Ninja's targets for this machine, in build/.
build_here() {
    install_build_packages
    install_packages libcmocka-dev
    [[ -f build/build.ninja ]] || meson setup build
    ninja -C build --quiet "$@"
}

# cross_build OPTION... builds with another host's compiler, and installs into $folder/installed.
cross_build() {
    install_build_packages
    # That compiler must see these headers, and no others of this machine's.
    mkdir -p "$folder/include"
    ln -sf /usr/include/{CL,xxhash.h} "$folder/include"
    local optimization=2
    if $QUICK; then optimization=0; fi
    configure "$folder/build" --prefix="$folder/installed" --libdir=lib -Dwerror=true \
        -Dbuildtype=custom -Ddebug=false -Doptimization=$optimization -Dopencl=enabled \
        -D{mpi,fortran,npz,tests}=disabled -Dc_args="-I$folder/include" "$@" |
        sed -n '/ERROR/,$p'
    ninja -C "$folder/build" --quiet
    meson install -C "$folder/build" --quiet --no-rebuild
}

# compile_for MAKER TARGET... --files FILE... compiles the recorded GPUs' plans, and reports what
# the kernels use. The files are the compiler's: earlier reports hold only while they are the same.
compile_for() {
    local writer=tests/portability/write_kernels sample=()
    if $QUICK; then sample=(--sample); fi
    build_here $writer
    tests/portability/compile.py "${sample[@]}" build/$writer "$folder" "$@"
}

# check_fully COMMAND... runs a `samefold check`, which alone would also pass if it skipped cases.
check_fully() {
    "$@" | tee "$folder/check" | sed '/^matched case/d'
    grep -qE '^([0-9]+) of \1 cases gave the reference bits' "$folder/check"
}
