#!/usr/bin/env bash
# Builds and lints the C# package, installs it outside the checkout, and runs its tests, its example and its manual there.
set -euo pipefail

from_conda dotnet dotnet-sdk=8
root=$PWD
game=$(mktemp -d)
trap 'rm -rf "$game"' EXIT
export DOTNET_ROOT=$root/target/tools/dotnet/lib/dotnet NUGET_PACKAGES=$game/packages
export DOTNET_NOLOGO=1 DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
export PATH=$DOTNET_ROOT:$PATH MSBUILDDISABLENODEREUSE=1 UseSharedCompilation=false RestoreSources=$game/feed
mkdir "$game/feed"

PYO3_BUILD_EXTENSION_MODULE=1 cargo build --workspace --lib --tests
dotnet format whitespace bindings/csharp --folder --verify-no-changes --exclude '**/obj' '**/*.g.cs'
mypy --strict --cache-dir target/mypy bindings/csharp/pack.py
python3 bindings/csharp/pack.py "$game/feed" target/debug/libfieldcraft_c.so
tar -tzf "$game"/feed/*.tgz package/package.json.meta package/Runtime/Plugins/libfieldcraft_c.so

cp -r bindings/csharp/{Example,Tests,Directory.Build.props,Program.props} "$game"
cd "$game"
rm -rf ./*/obj
mkdir Manual
cp Example/Example.csproj Manual/Manual.csproj
# shellcheck disable=SC2016 # The backticks are Markdown's.
sed -n '/^```csharp$/,/^```$/{/^```/!p}' "$root/docs/csharp.md" >Manual/Program.cs
run() { dotnet run --property:FieldcraftVersion=0.1.0 --project "$@"; }
run Tests
run Manual | grep because
run Example -- game.replay | grep won
"$root/target/debug/fieldcraft" explain game.replay | grep -c because
