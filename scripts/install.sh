#!/bin/sh
# Installs or updates Downshift binaries from a release. Nothing is changed until every archive has been verified,
# and every binary has started once. Completion scripts go under PREFIX/share.
#
# The hashes show that a download is whole, but not who made it. Only "gh attestation verify" shows that, and the last
# lines say whether it ran. The tests use a stand-in for gh.
set -eu

usage() {
	cat <<END
usage: install.sh [--from DIR|URL] [--prefix DIR] [--repo OWNER/NAME] [TOOL...]

  --from    where checksums.txt and the archives are (default: dist/ in this checkout)
  --prefix  the binaries go into DIR/bin (default: ~/.local)
  --repo    the GitHub repository that built the release, for "gh attestation verify"
            (default: DOWNSHIFT_REPOSITORY, or the one in a github.com URL)
  TOOL      a binary, such as route or ds-route (default: all in the release)
END
}

untouched="; nothing was changed"
die() {
	printf 'install.sh: %s%s\n' "$1" "$untouched" >&2
	exit 1
}

have() { command -v "$1" >/dev/null; }

from='' prefix='' repo=${DOWNSHIFT_REPOSITORY:-} tools=''
while [ $# -gt 0 ]; do
	word=$1
	shift
	case $word in
	--from=* | --prefix=* | --repo=*) set -- "${word%%=*}" "${word#*=}" "$@" ;;
	--from | --prefix | --repo)
		[ -n "${1:-}" ] || die "$word needs a value"
		case $word in --from) from=$1 ;; --prefix) prefix=$1 ;; *) repo=$1 ;; esac
		shift
		;;
	-h | --help) usage && exit 0 ;;
	-*) die "unknown flag $word; see install.sh --help" ;;
	?*,?*) set -- "${word%%,*}" "${word#*,}" "$@" ;; # a list with commas, as make's TOOLS takes
	'' | *[!a-z0-9-]*) die "unknown tool \"$word\"; see install.sh --help" ;;
	*)
		tool=ds-${word#ds-}
		case "$tools " in *" $tool "*) ;; *) tools="$tools $tool" ;; esac
		;;
	esac
done
prefix=${prefix:-${HOME:?name a place with --prefix}/.local}
case $prefix in \~ | \~/*) prefix=$HOME${prefix#\~} ;; /* | ?:*) ;; *) prefix=$PWD/$prefix ;; esac
if [ -z "$from" ]; then
	from=$(dirname "$0")/../dist
	[ -f "$from/checksums.txt" ] || die "name a release with --from, or build one with: make dist"
fi
case $from in \~ | \~/*) from=$HOME${from#\~} ;; esac
from=${from%/checksums.txt}
from=${from%/}
case $from in https://github.com/*/*/releases/*)
	path=${from#https://github.com/}
	repo=${repo:-${path%%/releases/*}}
	;;
esac

exe='' extension=tar.gz
case $(uname -s) in
Linux) os=linux ;;
Darwin) os=darwin ;;
MINGW* | MSYS* | CYGWIN*) os=windows exe=.exe extension=zip ;;
*) die "no release is built for $(uname -s); build from source with: make install" ;;
esac
case $(uname -m) in
x86_64 | amd64) arch=amd64 ;;
aarch64 | arm64) arch=arm64 ;;
*) die "no release is built for $(uname -m); build from source with: make install" ;;
esac

work=$(mktemp -d) staging=''
trap 'rm -rf "$work" ${staging:+"$staging"}' EXIT
trap 'exit 1' HUP INT TERM

# Everything is copied first, so that what is verified is what is installed.
fetch() {
	case $from in
	https://*) if have curl; then curl -fsSL --proto '=https' -o "$work/$1" "$from/$1"; else wget -q -O "$work/$1" "$from/$1"; fi ;;
	*://*) if have curl; then curl -fsSL -o "$work/$1" "$from/$1"; else wget -q -O "$work/$1" "$from/$1"; fi ;;
	*) cp -- "$from/$1" "$work/$1" ;;
	esac || die "cannot get $from/$1"
}

sha256() {
	if have sha256sum; then sha256sum; else shasum -a 256; fi <"$1" | cut -d ' ' -f 1
}

# listed prints the "HASH NAME" lines of this system's archives, for the tools that match a pattern.
listed() {
	tr -d '\r*' <"$work/checksums.txt" | grep -E "^[0-9a-f]{64} +$1_[0-9A-Za-z.+-]+_${os}_$arch\.$extension\$" || true
}

have sha256sum || have shasum || die "neither sha256sum nor shasum is installed"
case $from in *://*) have curl || have wget || die "neither curl nor wget is installed" ;; esac
if [ $extension = zip ]; then have unzip || die "unzip is not installed"; else have tar || die "tar is not installed"; fi
fetch checksums.txt
offered=$(listed 'ds-[a-z0-9-]+' | sed 's/.* //; s/_.*//' | sort -u | paste -s -d ' ' -)
tools=${tools:-$offered}
[ -n "$tools" ] || die "$from/checksums.txt lists no archive for $os/$arch"

if [ -z "$repo" ]; then
	verified="Checked only the sha256 hashes: no repository was named with --repo, so the build's provenance was not verified."
elif ! have gh; then
	repo='' verified="Checked only the sha256 hashes: gh is not installed, so the build's provenance was not verified."
else
	verified="Verified the sha256 hashes, and that $repo built the archives."
fi

for tool in $tools; do
	# shellcheck disable=SC2046 # the pattern lets through only words that are safe to split
	set -- $(listed "$tool")
	[ $# -gt 0 ] || die "$from/checksums.txt lists no archive of $tool for $os/$arch (it has: ${offered:-none})"
	[ $# -eq 2 ] || die "$from/checksums.txt must list exactly one archive of $tool for $os/$arch"
	fetch "$2"
	actual=$(sha256 "$work/$2")
	[ "$actual" = "$1" ] || die "sha256 mismatch: $2 has $actual, and checksums.txt says $1"
	[ -z "$repo" ] || gh attestation verify "$work/$2" --repo "$repo" >/dev/null </dev/null ||
		die "gh could not verify that $repo built $2"
	if [ $extension = zip ]; then unzip -p "$work/$2" "$tool$exe"; else tar -xzOf "$work/$2" "$tool"; fi >"$work/$tool" &&
		[ -s "$work/$tool" ] || die "cannot unpack $tool from $2"
done

# A rename within one directory is atomic, so a hook that starts meanwhile gets the old binary or the new.
mkdir -p "$prefix/bin" && staging=$(mktemp -d "$prefix/bin/.install.XXXXXX") ||
	die "cannot write to $prefix/bin; name another place with --prefix"
prefix=$(cd "$prefix" && pwd) # without "..", so that it can be compared with the entries of PATH
for tool in $tools; do
	[ ! -d "$prefix/bin/$tool$exe" ] || die "$prefix/bin/$tool$exe is a directory"
	cp "$work/$tool" "$staging/$tool$exe" && chmod 755 "$staging/$tool$exe" || die "cannot write to $prefix/bin"
	"$staging/$tool$exe" --version >/dev/null </dev/null || die "$tool does not run on this system"
done
untouched=''
for tool in $tools; do
	mv -f "$staging/$tool$exe" "$prefix/bin/$tool$exe" || die "cannot replace $prefix/bin/$tool$exe"
	printf 'Installed %s in %s\n' "$("$prefix/bin/$tool$exe" --version)" "$prefix/bin"
	"$prefix/bin/$tool$exe" completion --into "$prefix/share" </dev/null || true
done
echo "$verified"
case ":$PATH:" in *":$prefix/bin:"*) ;; *) printf '%s is not on your PATH; add it.\n' "$prefix/bin" ;; esac
