# Builds the Python package as pip does, and tests the installed wheel from outside the checkout.
source .ci/common.sh
install_packages python3-venv

root=$PWD
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder" || exit
unset PYTHONDONTWRITEBYTECODE # Or every process would compile the frameworks again.

# The frameworks are large, so their environment is kept from run to run.
environment=$tools/package-tests
[[ -x $environment/bin/pip ]] || python3 -m venv "$environment"
PATH=$environment/bin:$PATH
export PIP_QUIET=1 PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
pip install --no-compile --requirement "$root/tests/python/requirements.txt" &
frameworks=$!
pip wheel --no-deps "$root"
wait "$frameworks"

wheel=$(echo samefold-*-abi3-*.whl)
(($(stat --format=%s "$wheel") < 3 * 1024 * 1024))
pip install --no-deps --force-reinstall "$wheel"
pytest --quiet --numprocesses 2 --dist loadfile "$root/tests/python"

((${SAMEFOLD_TEST_EFFORT:-1} > 1)) || exit 0
python "$root/tests/python/numpy_suite.py"

# Both of these hold the last commit.
python -m build --sdist --outdir . "$root"
for source in samefold-*.tar.gz "git+file://$root"; do
    python3 -m venv --clear new
    new/bin/pip install "$source"
    new/bin/python -c 'import samefold; assert samefold.sum([1, 2, 3]) == 6'
done
