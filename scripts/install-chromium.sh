#!/usr/bin/env bash
# The page's test needs a real browser. Where there is none, this installs Debian's.
set -euo pipefail
if command -v chromium chromium-browser google-chrome > /dev/null; then exit 0; fi
as_root=$([[ $(id -u) == 0 ]] || echo sudo)
$as_root apt-get update -qq
$as_root apt-get install -qq -y --no-install-recommends chromium > /dev/null
