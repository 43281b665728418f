#!/usr/bin/env bash
# Installs the program as users would, from the packaged crate and from git, and builds a crate on the library.
# It tests what is committed.
set -euo pipefail
repository=$(realpath "$(dirname "$0")/..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CARGO_TARGET_DIR=$work/target
cd "$work"

git clone --quiet "$repository" clone
cargo package --quiet --locked --no-verify --manifest-path clone/Cargo.toml
mkdir crate
tar -xzf target/package/n-queens-*.crate --strip-components 1 -C crate
cargo install --quiet --locked --path crate --root from-crate
[[ $(from-crate/bin/nqueens 14) == 365596 ]]
echo "the packaged crate installs and counts"

cargo install --quiet --locked --git "file://$work/clone" --root from-git n-queens
[[ $(from-git/bin/nqueens 14) == 365596 ]]
echo "the git repository installs and counts"

cargo new --quiet --vcs none outside
cd outside
cargo add --quiet n-queens --path ../crate --no-default-features --features serde
sed -n '/^\[profile/,/^overflow/p' ../crate/README.md >>Cargo.toml
echo 'fn main() { println!("{}", n_queens::count(14).unwrap()); }' >src/main.rs
[[ $(cargo run --quiet) == 365596 ]]
if cargo tree --prefix none | grep -E '^(clap|anyhow|indicatif|plotters|signal-hook|sysinfo)'; then
    echo "the library brings in command-line crates" >&2
    exit 1
fi
cargo add --quiet serde_json
cp -r ../crate/examples .
for example in examples/*.rs; do cargo run --quiet --example "$(basename "$example" .rs)"; done
echo "an outside crate counts with the library alone"
