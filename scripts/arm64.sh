#!/bin/sh
# Runs "go test" with the given arguments for linux/arm64, under qemu-user. Run it with "make test-arm64".
# qemu 7.2 can hang in a process that it has just forked, so .ci/run leaves this out. After a timeout, run it again.
set -eu

export GOARCH=arm64 CGO_ENABLED=0
[ "$(uname -sm)" != "Linux aarch64" ] || exec go test "$@"

# Many tests start their own binary again, so "go test -exec" is not enough: the kernel must hand arm64 programs to qemu.
# Since Linux 6.7 a user namespace can have its own table of such handlers, so the machine's table stays as it is.
handlers=/proc/sys/fs/binfmt_misc
namespace="unshare --user --map-root-user --mount"

if [ "${1:-}" != --inside ]; then
	if ! $namespace mount -t binfmt_misc binfmt_misc $handlers; then
		echo "make test-arm64: skipped, because it needs Linux 6.7 or later, with user namespaces"
		exit 0
	fi
	if ! command -v qemu-aarch64 >/dev/null; then
		echo "make test-arm64: qemu-aarch64 is missing; install qemu-user" >&2
		exit 1
	fi
	exec $namespace sh "$0" --inside "$@"
fi
shift

# With GLib before 2.76, qemu can hang after a fork unless G_SLICE is set. The tests clear their environment, so a script sets it.
emulator=$PWD/.cache/qemu-aarch64
mkdir -p .cache
cat >"$emulator" <<SCRIPT
#!/bin/sh
program=\$1 name=\$2
shift 2
G_SLICE=always-malloc exec "$(command -v qemu-aarch64)" -U G_SLICE -0 "\$name" "\$program" "\$@"
SCRIPT
chmod +x "$emulator"

# These match the header of a 64-bit little-endian ELF program for AArch64. The flag P keeps a program's own argv[0].
magic='\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00\xb7\x00'
mask='\xff\xff\xff\xff\xff\xff\xff\x00\xff\xff\xff\xff\xff\xff\xff\xff\xfe\xff\xff\xff'
mount -t binfmt_misc binfmt_misc $handlers
printf ':arm64:M::%s:%s:%s:P' "$magic" "$mask" "$emulator" >$handlers/register

# This test starts 64 hooks before it closes the input of any. Under qemu that takes longer than a hook waits for its input.
too_slow='^TestParallelHooksLoseAndTearNoLine$'

# A second namespace inherits the handler. In it we are an ordinary user, as the tests of read-only files need.
exec unshare --user --map-user=1000 --map-group=1000 go test -skip "$too_slow" "$@"
