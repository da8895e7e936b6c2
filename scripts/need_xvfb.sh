#!/usr/bin/env bash
# The dock is tested in the QGIS desktop, on a virtual screen. conda-forge has no X server.
set -euo pipefail
command -v xvfb-run > /dev/null && command -v xauth > /dev/null && exit 0
if command -v apt-get > /dev/null; then
    [ "$(id -u)" = 0 ] && as_root="" || as_root=sudo
    echo "Installing xvfb and xauth with apt-get."
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq xvfb xauth > /dev/null
else
    echo "xvfb-run is missing; install your distribution's Xvfb package and run this again." >&2
    exit 1
fi
