#!/usr/bin/env bash
# Writes again all that follows from the Rust types: the schemas, and the types of the JavaScript and C# packages.
# With --schemas-are-current it does not build the first.
set -euo pipefail
cd "$(dirname "$0")/../.."

[ "${1:-}" = --schemas-are-current ] || cargo run --quiet -p fieldcraft-schema
[ -d bindings/js/node_modules ] || npm --prefix bindings/js ci --no-audit --no-fund --loglevel=error
npm --prefix bindings/js run --silent types
python3 tools/schema/csharp_seam.py >bindings/csharp/Package/Runtime/Seam.g.cs
python3 tools/schema/csharp_native.py >bindings/csharp/Package/Runtime/Native.g.cs
