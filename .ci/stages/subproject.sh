# Builds the last commit as a Meson subproject, without CUDA: from a git URL, and then from the
# archive that `meson dist` makes.
source .ci/common.sh
enter_consumer_folder

build_and_run() {
    meson setup "$1" --force-fallback-for=samefold -Dbuildtype=plain -Dwerror=true \
        -Dsamefold:cuda=disabled
    meson compile -C "$1"
    expect_column_sums "$1/first"
}

mkdir subprojects
cat >subprojects/samefold.wrap <<WRAP
[wrap-git]
url = file://$root
revision = HEAD

[provide]
dependency_names = samefold
WRAP
build_and_run from-git
SAMEFOLD_BACKEND=cuda from-git/first 2>complaint || true
grep 'this build has no CUDA backend' complaint

mv subprojects/samefold clone
meson setup release clone -Dauto_features=disabled
meson dist -C release --no-tests
mkdir subprojects/samefold
tar -xf release/meson-dist/samefold-*.tar.xz -C subprojects/samefold --strip-components=1
build_and_run from-archive
