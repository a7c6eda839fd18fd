# Installs into a temporary folder, and uses that copy from C, C++, Fortran and Python.
source .ci/common.sh
enter_consumer_folder

meson install -C "$root/build" --destdir "$PWD/staged" --quiet
prefix=$PWD/staged/usr/local
libdir=$(dirname "$(find "$prefix" -name libsamefold.a)")
export LD_LIBRARY_PATH=$libdir PKG_CONFIG_PATH=$libdir/pkgconfig
flags_of() {
    pkg-config --define-variable=prefix="$prefix" --cflags --libs "$1"
}
read -ra flags < <(flags_of samefold)
read -ra mpi_flags < <(flags_of samefold-mpi)
strict=(-Wall -Wextra -pedantic -Werror)

"$prefix/bin/samefold" devices

cc -std=c99 "${strict[@]}" first.c "${flags[@]}" -o c
expect_column_sums ./c
readelf --dynamic c | grep -F '[libsamefold.so.0]'
c++ -std=c++11 "${strict[@]}" consumer.cpp "${flags[@]}" -o cpp
expect_column_sums ./cpp
mpicc "$root/examples/observable.c" "${mpi_flags[@]}" -lm -o mpi

cmake -B cmake -G Ninja -DCMAKE_PREFIX_PATH="$prefix" --log-level=WARNING
cmake --build cmake
LD_LIBRARY_PATH='' expect_column_sums cmake/c_shared
LD_LIBRARY_PATH='' expect_column_sums cmake/cpp_static

gfortran -std=f2008 "${strict[@]}" -fcheck=all "$root"/bindings/fortran/{samefold,example}.f90 \
    "${flags[@]}" -o fortran
./fortran
python3 "$root/bindings/python/numpy_example.py"
