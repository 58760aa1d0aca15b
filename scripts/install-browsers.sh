#!/usr/bin/env bash
# The page's test needs real browsers. Where one is missing, this installs Debian's.
set -euo pipefail
missing=()
command -v chromium chromium-browser google-chrome > /dev/null || missing+=(chromium)
command -v firefox-esr firefox > /dev/null || missing+=(firefox-esr)
if [[ ${#missing[@]} == 0 ]]; then exit 0; fi
as_root=$([[ $(id -u) == 0 ]] || echo sudo)
$as_root apt-get update -qq
$as_root apt-get install -qq -y --no-install-recommends "${missing[@]}" > /dev/null
