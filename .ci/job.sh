# Sourced by the scripts whose jobs are functions. A job runs in a copy of the checkout.
# shellcheck shell=bash
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
python=$root/.venv/bin/python
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

run_in_copy() {
    make --silent -C "$root" .venv/has-test .venv/has-build
    mkdir "$work/source"
    git -C "$root" ls-files -z --cached --others --exclude-standard |
        tar -C "$root" --null --ignore-failed-read -T - -c | tar -C "$work/source" -x
    cd "$work/source"
    echo "== $1"
    "$1"
    echo "== $1 passed in $SECONDS s"
}

# Installs packages of conda-forge, such as another Python, in $work/NAME.
environment() {
    micromamba create --yes --prefix "$work/$1" --channel conda-forge "${@:2}" >"$work/log" 2>&1 ||
        { cat "$work/log" && false; }
}

# The files whose tests run once for each instruction set.
kernel_tests() {
    grep -rlE '[(, ]isa[,)]' tests --include 'test_*.py' --exclude-dir={cli,distributed,neural} | sort
}

require_isa() {
    "${@:2}" -c "import fastembed as fe; assert fe.cpu_info().isa == '$1', fe.cpu_info()"
}
