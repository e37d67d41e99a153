package eventlog

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"syscall"
	"time"

	"downshift/pkg/eventlog/logfile"
	"downshift/pkg/smallfile"
)

// ReadSession returns one session's records in the order of writing, from the month that has the given time on.
// The id is the client's own. Only lines that have its hash are decoded, which makes this far faster than [Read].
func ReadSession(dir, id string, since time.Time) ([]Record, error) {
	paths, err := logfile.Files(dir, since)
	if id == "" || smallfile.Missing(err) {
		return nil, nil
	}
	records := make([][]Record, len(paths))
	errs := make([]error, len(paths))
	var readers sync.WaitGroup
	for i, path := range paths {
		readers.Go(func() { records[i], errs[i] = recordsWith(path, []byte(Hash(id))) })
	}
	readers.Wait()
	return slices.Concat(records...), errors.Join(err, errors.Join(errs...))
}

// recordsWith returns the records in a file that contain a hash.
func recordsWith(path string, hash []byte) (records []Record, err error) {
	err = eachLineWith(path, hash, func(line []byte) {
		// A record that follows a torn one is the last on its line.
		last := line[max(0, bytes.LastIndex(line, []byte(`{"v":`))):]
		if record, err := Decode(last); err == nil && bytes.Contains(last, hash) {
			records = append(records, record)
		}
	})
	return records, err
}

// eachLineWith calls visit with each line of a file that contains a text. It searches whole blocks, because splitting
// them into lines first takes a status line too long.
func eachLineWith(path string, text []byte, visit func(line []byte)) error {
	// O_NONBLOCK keeps the call from waiting for a writer if the path is a named pipe.
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer f.Close()
	if info, err := f.Stat(); err != nil || !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file", path)
	}
	block := make([]byte, logfile.LineLimit)
	for offset := int64(0); ; {
		n, err := f.ReadAt(block, offset)
		if errors.Is(err, io.EOF) {
			searchBlock(block[:n], text, visit)
			return nil
		} else if err != nil {
			return err
		}
		// The next block starts with the line that this one cuts. A line that fills a block is no record.
		whole := bytes.LastIndexByte(block, '\n') + 1
		searchBlock(block[:whole], text, visit)
		offset += int64(cmp.Or(whole, n))
	}
}

func searchBlock(block, text []byte, visit func(line []byte)) {
	for {
		i := bytes.Index(block, text)
		if i < 0 {
			return
		}
		start := bytes.LastIndexByte(block[:i], '\n') + 1
		line, rest, _ := bytes.Cut(block[start:], []byte("\n"))
		visit(line)
		block = rest
	}
}
