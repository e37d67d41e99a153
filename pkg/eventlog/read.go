package eventlog

import (
	"bytes"
	"errors"
	"runtime"
	"time"

	"downshift/pkg/eventlog/logfile"
	"downshift/pkg/lines"
	"downshift/pkg/smallfile"
)

// batchSize is about how many bytes of lines one goroutine decodes.
const batchSize = 128 << 10

// Skipped counts the lines that gave no record.
type Skipped struct{ Damaged, Unknown int64 }

// Read calls visit for each record in a state directory from the given time on, in the order of writing.
// All calls are made on the caller's goroutine.
func Read(dir string, since time.Time, visit func(Record)) (Skipped, error) {
	paths, err := logfile.Files(dir, since)
	if smallfile.Missing(err) {
		return Skipped{}, nil
	}
	r := reader{since: since, visit: visit}
	for _, path := range paths {
		err = errors.Join(err, lines.Each(path, logfile.LineLimit, r.add))
	}
	r.startBatch()
	r.deliverAllBut(0)
	return r.skipped, err
}

// A reader decodes batches of lines on all cores, and delivers their records in order.
type reader struct {
	since   time.Time
	visit   func(Record)
	skipped Skipped

	lines   [][]byte       // the next batch
	size    int            // its size in bytes
	started []chan decoded // the batches that are not delivered yet, oldest first
}

// decoded is what a batch of lines gave.
type decoded struct {
	records []Record
	skipped Skipped
}

func (r *reader) add(line []byte) {
	r.lines = append(r.lines, bytes.Clone(line))
	r.size += len(line)
	if r.size >= batchSize {
		r.startBatch()
		r.deliverAllBut(2 * runtime.GOMAXPROCS(0)) // enough to keep every core busy
	}
}

func (r *reader) startBatch() {
	batch, result := r.lines, make(chan decoded, 1)
	go func() { result <- decodeBatch(batch, r.since) }()
	r.started = append(r.started, result)
	r.lines, r.size = nil, 0
}

// deliverAllBut waits for the oldest batches and visits their records, until at most n batches are left.
func (r *reader) deliverAllBut(n int) {
	for len(r.started) > n {
		oldest := <-r.started[0]
		r.started = r.started[1:]
		r.skipped.Damaged += oldest.skipped.Damaged
		r.skipped.Unknown += oldest.skipped.Unknown
		for _, record := range oldest.records {
			r.visit(record)
		}
	}
}

func decodeBatch(batch [][]byte, since time.Time) decoded {
	var d decoded
	for _, line := range batch {
		record, err := Decode(line)
		if errors.Is(err, ErrUnknown) {
			d.skipped.Unknown++
		} else if err != nil {
			d.skipped.Damaged++
			// A write that a full disk cut short has no newline, so the next record follows on the same line.
			if i := bytes.LastIndex(line, []byte(`{"v":`)); i > 0 {
				record, _ = Decode(line[i:])
			}
		}
		if record != nil && !record.At().Before(since) {
			d.records = append(d.records, record)
		}
	}
	return d
}
