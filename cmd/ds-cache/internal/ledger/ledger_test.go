package ledger

import (
	"fmt"
	"sync"
	"testing"
	"time"
)

func TestWhichMissesTurnItOff(t *testing.T) {
	// Each letter is a session: all hit, a ping missed, or the request after pings did.
	misses := map[rune]Miss{'.': NoMiss, 'p': OfPing, 'a': AfterPings}
	for sessions, off := range map[string]bool{
		"pp": false, "p.p.p": true, "a": false, "a..a": true, "pap": true, "pp.........p": false, "ppp..........": true,
	} {
		var l Ledger
		for i, letter := range sessions {
			for _, miss := range []Miss{NoMiss, misses[letter], misses[letter], NoMiss} {
				l.Note(time.Now(), fmt.Sprint(i), miss)
			}
		}
		if (l.Off != "") != off {
			t.Errorf("after %s, it is off because %q", sessions, l.Off)
		}
	}
}

func TestSpendingStartsAgainEachDay(t *testing.T) {
	var l Ledger
	evening := time.Date(2026, 1, 1, 23, 59, 0, 0, time.UTC)
	l.Spend(evening, 3)
	if today, tomorrow := l.Spent(evening), l.Spent(evening.Add(time.Minute)); today != 3 || tomorrow != 0 {
		t.Errorf("%v today and %v tomorrow", today, tomorrow)
	}
	l.Spend(evening.Add(time.Minute), -1)
	if l.SpentUSD != 0 {
		t.Errorf("giving back yesterday's amount left %v", l.SpentUSD)
	}
}

func TestParallelSessionsLoseNoUpdate(t *testing.T) {
	t.Setenv("DOWNSHIFT_STATE_DIR", t.TempDir())
	now := time.Now()
	var sessions sync.WaitGroup
	for range 12 {
		sessions.Go(func() {
			if err := Update(func(l *Ledger) { l.Spend(now, 1) }); err != nil {
				t.Error(err)
			}
		})
	}
	sessions.Wait()
	if l, err := Read(); l.Spent(now) != 12 {
		t.Errorf("%+v, %v", l, err)
	}
}
