package smallfile

import "os"

// Writable reports whether a file or a folder exists. On Windows only a write would tell more.
func Writable(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
