#!/usr/bin/env bash
# Checks routes on every Moving AI map of the corpus.
set -euo pipefail

cargo test --workspace --test it -- --ignored corpus::routes_
