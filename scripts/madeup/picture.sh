#!/bin/sh
# Makes docs/report.png, the HTML report of a made-up week. Run "make build" first. It needs chromium and pngquant.
set -eu

cd "$(dirname "$0")/../.."
home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
go run ./scripts/madeup week "$home"
env -i HOME="$home" bin/ds-stats --days 7 --format html >"$home/report.html"
# Chromium's sandbox does not start as root, as in a container. The page is our own and has no script.
as_root=
[ "$(id -u)" != 0 ] || as_root=--no-sandbox
env -i HOME="$home" PATH="$PATH" chromium --headless $as_root --disable-background-networking --hide-scrollbars \
	--window-size=1000,900 --screenshot="$home/report.png" "file://$home/report.html"
pngquant --force --strip --output docs/report.png "$home/report.png"
