package sieve

import "downshift/cmd/ds-compact/internal/family"

// Beyond either bound, the oldest held lines are shown.
const (
	maxHeldBytes = 1 << 20
	maxHeldLines = 1 << 15
)

// A queue keeps lines in order while an earlier one is undecided. It is the readers' [family.Held].
type queue struct {
	ready []byte // decided and not yet written

	text  []byte      // the bytes of lines
	lines []heldLine  // those before head have been shown or dropped
	head  int         // the first line still held
	base  family.Mark // the mark of lines[0]
	lane  family.Lane // the lane of the line being read

	// Until the dropped bytes reach minSaving, dropped lines stay in the queue and can still be shown.
	minSaving    int64
	droppedLines int64
	droppedBytes int64
	repeats      int64 // how many of the dropped lines repeat a shown one
}

type heldLine struct {
	start, end int32
	lane       family.Lane
	verdict    family.Verdict
	repeat     bool
}

func (l *heldLine) decided() bool { return l.verdict == family.Keep || l.verdict == family.Drop }

// saving reports whether enough has been dropped for the drops to be final.
func (q *queue) saving() bool { return q.droppedBytes >= q.minSaving }

// Mark implements [family.Held].
func (q *queue) Mark() family.Mark { return q.base + family.Mark(len(q.lines)) }

// Settle implements [family.Held].
func (q *queue) Settle(first, last family.Mark, v family.Verdict) {
	end := min(last-q.base+1, family.Mark(len(q.lines)))
	for i := max(first-q.base, family.Mark(q.head)); i < end; i++ {
		if line := &q.lines[i]; line.lane == q.lane && !line.decided() && line.verdict != family.Tentative {
			line.verdict = v
			if v == family.Drop {
				q.count(1, int(line.end-line.start))
			}
		}
	}
}

// Restore implements [family.Held].
func (q *queue) Restore() {
	for i := q.head; i < len(q.lines); i++ {
		if line := &q.lines[i]; line.lane == q.lane && !line.decided() {
			line.verdict = family.Keep
		}
	}
}

// Select implements [family.Held].
func (q *queue) Select(lane family.Lane) { q.lane = lane }

// skipMark uses up the mark of a line that bypassed the empty queue, as the reader may have noted it.
func (q *queue) skipMark() { q.base++ }

func (q *queue) count(lines, bytes int) {
	q.droppedLines += int64(lines)
	q.droppedBytes += int64(bytes)
}

func (q *queue) add(line []byte, v family.Verdict) {
	if v == family.Drop {
		q.count(1, len(line))
	}
	if len(q.lines) > 0 {
		q.advance()
	}
	switch {
	case v == family.Drop && q.saving():
		return
	case v == family.Keep && len(q.lines) == 0:
		q.ready = append(q.ready, line...)
	default:
		start := len(q.text)
		q.text = append(q.text, line...)
		q.lines = append(q.lines, heldLine{start: int32(start), end: int32(len(q.text)), lane: q.lane, verdict: v})
		if len(q.text) > maxHeldBytes || len(q.lines) > maxHeldLines {
			q.makeRoom()
		}
	}
}

// addRepeat drops a line that repeats a shown one.
func (q *queue) addRepeat(line []byte) {
	if q.repeats == 0 && !q.saving() {
		q.minSaving += repeatsNoteSize
	}
	q.repeats++
	q.add(line, family.Drop)
	if !q.saving() && len(q.lines) > 0 {
		q.lines[len(q.lines)-1].repeat = true
	}
}

// advance lets go of the decided lines at the front.
func (q *queue) advance() {
	for ; q.head < len(q.lines); q.head++ {
		line := q.lines[q.head]
		if line.verdict == family.Keep {
			q.ready = append(q.ready, q.text[line.start:line.end]...)
		} else if line.verdict != family.Drop || !q.saving() {
			return
		}
	}
	q.base += family.Mark(len(q.lines))
	q.text, q.lines = q.text[:0], q.lines[:0]
	q.head = 0
}

// makeRoom shows the older half of the queue, if any of it is still held, and reuses its space.
func (q *queue) makeRoom() {
	half := len(q.lines) / 2
	for half < len(q.lines) && len(q.text)-int(q.lines[half].start) > maxHeldBytes/2 {
		half++
	}
	q.show(half)
	if len(q.lines) == 0 {
		return
	}
	offset := q.lines[q.head].start
	q.text = append(q.text[:0], q.text[offset:]...)
	q.lines = append(q.lines[:0], q.lines[q.head:]...)
	for i := range q.lines {
		q.lines[i].start -= offset
		q.lines[i].end -= offset
	}
	q.base += family.Mark(q.head)
	q.head = 0
}

// awaited returns the index after the last held line that someone may be waiting for, or 0.
func (q *queue) awaited() int {
	for i := len(q.lines); i > q.head; i-- {
		if v := q.lines[i-1].verdict; v == family.Keep || v == family.Open {
			return i
		}
	}
	return 0
}

// show lets go of the lines before index end, and keeps each one that cannot be dropped yet.
func (q *queue) show(end int) {
	saving := q.saving()
	for i := q.head; i < end; i++ {
		line := &q.lines[i]
		if line.verdict == family.Drop {
			if saving {
				continue
			}
			q.count(-1, int(line.start-line.end))
			if line.repeat {
				q.repeats--
			}
		}
		line.verdict = family.Keep
	}
	q.advance()
}

// finish empties the queue at the end of the stream.
func (q *queue) finish() {
	for i := q.head; i < len(q.lines); i++ {
		if line := &q.lines[i]; line.verdict == family.Spare || line.verdict == family.Tentative {
			line.verdict = family.Drop
			q.count(1, int(line.end-line.start))
		}
	}
	q.show(len(q.lines))
}
