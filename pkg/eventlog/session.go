package eventlog

import (
	"bytes"
	"errors"
	"time"

	"downshift/pkg/eventlog/logfile"
	"downshift/pkg/lines"
	"downshift/pkg/smallfile"
)

// ReadSession returns one session's records in the order of writing, from the month that has the given time on.
// The id is the client's own. Only lines that have its hash are decoded, which makes this far faster than [Read].
func ReadSession(dir, id string, since time.Time) ([]Record, error) {
	paths, err := logfile.Files(dir, since)
	if id == "" || smallfile.Missing(err) {
		return nil, nil
	}
	hash := []byte(Hash(id))
	var found [][]byte
	for _, path := range paths {
		err = errors.Join(err, lines.Each(path, logfile.LineLimit, func(line []byte) {
			// A record that follows a torn one is the last on its line.
			if bytes.Contains(line, hash) {
				last := line[max(0, bytes.LastIndex(line, []byte(`{"v":`))):]
				if bytes.Contains(last, hash) {
					found = append(found, bytes.Clone(last))
				}
			}
		}))
	}
	return decodeBatch(found, time.Time{}).records, err
}
