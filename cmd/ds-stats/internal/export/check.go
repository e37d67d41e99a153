package export

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"

	"downshift/cmd/ds-stats/internal/measure"
)

// MaxDays is the longest period of one log, and the most days with activity in an export.
const MaxDays = 36500

// The limits leave room to add any two numbers, and to square an amount.
const (
	maxCount  = 1 << 53
	maxAmount = 1e40
)

// check refuses what ds-stats cannot have written, so that a report never shows parts that miss their total.
func (e *Export) check() error {
	if len(e.Daily) > MaxDays || len(e.PricesAsOf) > MaxDays {
		return fmt.Errorf("it has more than %d days", MaxDays)
	}
	days := slices.AppendSeq(append(e.LastSeen.Days(), e.From, e.To), maps.Keys(e.Daily))
	for _, day := range slices.Concat(days, e.PricesAsOf) {
		if _, err := time.Parse(time.DateOnly, day); err != nil {
			return fmt.Errorf("%.20q is not a date", day)
		}
	}
	if slices.Min(days) != e.From || slices.Max(days) != e.To {
		return errors.New("its days are not between from and to")
	}
	if key, ok := inRange(reflect.ValueOf(*e), false); !ok {
		return fmt.Errorf("%s is negative or too large", strings.TrimSuffix(key, "."))
	}
	s, r := e.Spawns, e.Rewrites
	spawnsAddUp := s.Down+s.Up+s.Control+s.Held == s.Total && Total(s.HeldBy) == s.Held
	movesAddUp := r.Honoured+r.NotHonoured+r.Unknown == s.Down+s.Up
	if !spawnsAddUp || !movesAddUp {
		return errors.New("its counts of subagents do not add up")
	}
	if up := e.Escalations; max(up.Subagents, up.Dropped) > Total(up.ByCause) {
		return errors.New("its counts of escalations do not add up")
	}
	c := e.Cache
	pingsFit := max(c.MissedPings+c.FailedPings, c.UnpricedPings) <= c.Pings && c.TimedOutPings <= c.FailedPings
	pausesFit := max(c.KeptPauses+c.MissedPauses, c.UnpricedPauses) <= c.Pauses
	if !pingsFit || !pausesFit {
		return errors.New("its counts of pings or pauses do not add up")
	}
	for _, h := range []measure.Histogram{e.Groups.Moved, e.Groups.Control} {
		for k, b := range h {
			negativeVariance := b.Squares+1e-12 < b.Sum*b.Mean()*0.999 // by more than rounding explains
			if k < measure.LowestBin || k > measure.HighestBin || b.Count == 0 || negativeVariance {
				return fmt.Errorf("bin %d of a group is impossible", k)
			}
		}
	}
	return nil
}

// inRange reports whether all numbers in v are within the limits. If not, it returns the key of the first that is outside.
func inRange(v reflect.Value, signed bool) (key string, ok bool) {
	switch v.Kind() {
	case reflect.Int64:
		return "", -maxCount <= v.Int() && v.Int() <= maxCount && (v.Int() >= 0 || signed)
	case reflect.Float64:
		return "", math.Abs(v.Float()) <= maxAmount && (v.Float() >= 0 || signed)
	case reflect.Struct:
		for field, value := range v.Fields() {
			if key, ok := inRange(value, field.Tag.Get("signed") != ""); !ok {
				name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
				return name + "." + key, false
			}
		}
	case reflect.Map:
		for _, value := range v.Seq2() {
			if key, ok := inRange(value, false); !ok {
				return "*." + key, false
			}
		}
	}
	return "", true
}
