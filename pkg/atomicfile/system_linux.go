package atomicfile

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"unsafe"
)

const (
	accessList     = "system.posix_acl_access"
	attributeLimit = 64 << 10 // the most that Linux allows, for a value and for the list of names
)

// boundToContent are the attributes that vouch for a file's old content. Linux drops or renews them at a write.
var boundToContent = []string{"security.capability", "security.ima", "security.evm"}

// copyExtendedAttributes also copies the access list, which is such an attribute on Linux.
func copyExtendedAttributes(from, to string) error {
	_ = syscall.Removexattr(to, accessList) // the new file may have inherited one that the old file does not have
	names := make([]byte, attributeLimit)
	size, err := syscall.Listxattr(from, names)
	if errors.Is(err, errors.ErrUnsupported) {
		return nil
	} else if err != nil {
		return err
	}
	for name := range strings.SplitSeq(string(names[:size]), "\x00") {
		if name != "" && !slices.Contains(boundToContent, name) {
			err = errors.Join(err, copyAttribute(from, to, name))
		}
	}
	return err
}

func copyAttribute(from, to, name string) error {
	want, err := attribute(from, name)
	if err != nil {
		return err
	}
	// A user may not be allowed to set a security label, even to what it is already.
	if have, err := attribute(to, name); err == nil && bytes.Equal(have, want) {
		return nil
	}
	return syscall.Setxattr(to, name, want, 0)
}

func attribute(path, name string) ([]byte, error) {
	value := make([]byte, attributeLimit)
	size, err := syscall.Getxattr(path, name, value)
	return value[:max(0, size)], err
}

// replaceFromUnnamed writes the text to a file that has no name until it is whole. A writer that is killed while it
// waits for the disk then leaves nothing at all. Not every file system has such files.
func replaceFromUnnamed(path string, text []byte, mode fs.FileMode) error {
	if mode == 0 { // before version 6, Linux may not apply the umask to such a file
		return errors.ErrUnsupported
	}
	const unnamed = 0x400000 | syscall.O_DIRECTORY // O_TMPFILE
	fd, err := syscall.Open(filepath.Dir(path), unnamed|syscall.O_WRONLY|syscall.O_CLOEXEC, 0o600)
	if err != nil {
		return err
	}
	f := os.NewFile(uintptr(fd), "/proc/self/fd/"+strconv.Itoa(fd))
	defer f.Close()
	if err := fill(f, path, text, mode); err != nil {
		return err
	}
	return inStage(path, func(temp string) error { return linkToTarget(f.Name(), temp) })
}

// linkToTarget is os.Link for the file that a symbolic link leads to.
func linkToTarget(link, name string) error {
	const followLink = 0x400 // AT_SYMLINK_FOLLOW
	workingDir := -100       // AT_FDCWD
	from, to := []byte(link+"\x00"), []byte(name+"\x00")
	_, _, errno := syscall.Syscall6(syscall.SYS_LINKAT,
		uintptr(workingDir), uintptr(unsafe.Pointer(&from[0])), uintptr(workingDir), uintptr(unsafe.Pointer(&to[0])), followLink, 0)
	if errno != 0 {
		return errno
	}
	return nil
}

// reserve fails if the disk has no room for a file to grow to a size. It does not change the file.
func reserve(f *os.File, size int) error {
	const keepSize = 1 // FALLOC_FL_KEEP_SIZE
	err := syscall.Fallocate(int(f.Fd()), keepSize, 0, int64(size))
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		return err
	}
	return nil // not every file system can reserve
}

// isMounted reports whether a file is either end of a bind mount, for any process that this one can see. The mounts
// of a container show only in the tables of its own processes.
func isMounted(path string) bool {
	source := mountSource(path)
	if source == "" {
		return false
	}
	processes, _ := os.ReadDir("/proc")
	seen := map[string]bool{}
	for _, process := range processes {
		dir := filepath.Join("/proc", process.Name())
		namespace, err := os.Readlink(filepath.Join(dir, "ns", "mnt")) // not allowed for another user's process
		if err == nil && seen[namespace] {
			continue
		}
		table, _ := os.ReadFile(filepath.Join(dir, "mountinfo"))
		if bytes.Contains(table, []byte(source)) {
			return true
		}
		seen[namespace] = true
	}
	return false
}

// mountSource returns what a table of mounts would say of a mount of this file: its device and its path on that device.
func mountSource(path string) (source string) {
	path, _ = filepath.Abs(path)
	path = strings.NewReplacer(" ", `\040`, "\t", `\011`, "\n", `\012`, `\`, `\134`).Replace(Resolve(path))
	table, _ := os.ReadFile("/proc/self/mountinfo")
	longest := 0
	for line := range strings.Lines(string(table)) {
		fields := strings.Split(line, " ")
		if len(fields) < 5 {
			continue
		}
		device, root, mountPoint := fields[2], fields[3], fields[4]
		below, err := filepath.Rel(mountPoint, path)
		if err == nil && filepath.IsLocal(below) && len(mountPoint) >= longest {
			longest = len(mountPoint)
			source = " " + device + " " + filepath.Join(root, below) + " "
		}
	}
	return source
}
