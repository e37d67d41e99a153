// Package lines reads a file of any size line by line, in bounded memory.
package lines

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// Each calls visit with every line of a regular file that is not blank, without its line ending. The slice is
// reused. A line of more than limit bytes, its ending included, is given as nil.
func Each(path string, limit int, visit func(line []byte)) error {
	// O_NONBLOCK keeps the call from waiting for a writer if the path is a named pipe.
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer f.Close()
	if info, err := f.Stat(); err != nil || !info.Mode().IsRegular() {
		return &fs.PathError{Op: "read", Path: path, Err: errors.New("not a regular file")}
	}
	r := bufio.NewReaderSize(f, 64<<10)
	var line []byte
	for {
		part, err := r.ReadSlice('\n')
		if len(line) <= limit {
			line = append(line, part...)
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			continue // the line goes on
		}
		if len(line) > limit {
			visit(nil)
		} else if text := bytes.TrimSpace(line); len(text) > 0 {
			visit(text)
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		line = line[:0]
	}
}
