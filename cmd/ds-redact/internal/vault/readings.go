package vault

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"downshift/pkg/smallfile"
)

// A Reading says what a hidden text with escapes in it meant at a place where it was seen or written.
type Reading struct {
	Text, Means string
	// Certain is set if the place left no doubt. Such a reading outweighs the others.
	Certain bool
}

func (v *Vault) readingsFile() string { return filepath.Join(v.dir, "readings") }

// Readings returns the readings that have been added, oldest first.
func (v *Vault) Readings() (all []Reading, err error) {
	data, err := smallfile.Read(v.readingsFile(), 4*sizeLimit)
	if smallfile.Missing(err) {
		return nil, nil
	}
	for line := range strings.Lines(string(data)) {
		if r, ok := parseReading(line); ok {
			all = append(all, r)
		}
	}
	return all, err
}

// parseReading reads "CERTAIN QUOTED-TEXT QUOTED-MEANING", with tabs between them. It rejects a line that was cut short.
func parseReading(line string) (r Reading, ok bool) {
	fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
	if len(fields) != 3 {
		return r, false
	}
	text, textErr := strconv.Unquote(fields[1])
	means, meansErr := strconv.Unquote(fields[2])
	return Reading{Text: text, Means: means, Certain: fields[0] == "true"}, textErr == nil && meansErr == nil
}

// AddReadings stores the readings that are new.
func (v *Vault) AddReadings(readings []Reading) error {
	if len(readings) == 0 {
		return nil
	}
	stored, err := v.Readings()
	if err != nil {
		return err
	}
	has := map[Reading]bool{}
	var lines []byte
	for i, r := range slices.Concat(stored, readings) {
		if i >= len(stored) && !has[r] {
			lines = fmt.Appendf(lines, "\n%t\t%q\t%q\n", r.Certain, r.Text, r.Means) // the last line may have been cut short
		}
		has[r] = true
	}
	if lines == nil {
		return nil
	}
	return v.appendTo(v.readingsFile(), lines)
}
