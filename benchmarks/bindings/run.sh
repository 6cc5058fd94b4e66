#!/usr/bin/env bash
# Times one job natively, in WebAssembly and from C#. It needs Node, the .NET SDK and Rust's wasm32 target.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
game=$(mktemp -d)
trap 'rm -rf "$game"' EXIT
cd "$root"

cargo build --release -p fieldcraft-c -p fieldcraft-js --lib --example native
(cd bindings/js && npm ci --no-audit --no-fund --loglevel=error && npm pack --silent --pack-destination "$game")
python3 bindings/csharp/pack.py "$game" target/release/libfieldcraft_c.so >/dev/null

cp -r bindings/js/{example,test} bindings/csharp/{Example,Directory.Build.props,Program.props} "$game"
cp -r benchmarks/bindings/{compare.js,CSharp} "$game"
cd "$game"
echo '{"type": "module", "private": true}' >package.json
npm install --silent ./fieldcraft-*.tgz
NUGET_PACKAGES=$game/packages dotnet build CSharp -c Release -o built --source "$game" -p:FieldcraftVersion=0.1.0 >/dev/null
node compare.js "$root/target/release/examples/native" built/CSharp.dll
