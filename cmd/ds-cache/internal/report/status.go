package report

import (
	"fmt"
	"io"
	"time"

	"downshift/cmd/ds-cache/internal/ledger"
	"downshift/pkg/cmdline/console"
	"downshift/pkg/config"
)

// Status says whether ds-cache pings. Its JSON form is that of "status --json".
type Status struct {
	Enabled bool `json:"enabled"`
	// Off is why it has turned itself off, or "".
	Off           string  `json:"off"`
	SpentTodayUSD float64 `json:"spent_today_usd"`
	DailyCapUSD   float64 `json:"daily_cap_usd"`
}

// ReadStatus reads the settings and the ledger. With an error, the hook sends no pings either.
func ReadStatus(now time.Time) (Status, error) {
	settings, err := config.LoadCache()
	if err != nil {
		return Status{}, err
	}
	c, _ := config.Load()
	if _, err := c.Catalog(); err != nil {
		return Status{}, err
	}
	l, err := ledger.Read()
	return Status{Enabled: settings.Enabled, Off: l.Off, SpentTodayUSD: l.Spent(now), DailyCapUSD: settings.DailyCapUSD}, err
}

// Print writes the status for a person.
func (s Status) Print(w io.Writer) {
	switch {
	case !s.Enabled:
		fmt.Fprintln(w, "Pings are off, because cache.enabled is false here. Change it with ds-setup config set.")
	case s.Off != "":
		fmt.Fprintf(w, "Pings are off, because %s. To try again: ds-cache on\n", console.Plain(s.Off))
	default:
		fmt.Fprintln(w, "Pings are on wherever ds-cache is set up; ds-doctor checks that.")
	}
	fmt.Fprintf(w, "They have cost %s today (UTC), of at most %s. ds-stats shows what they saved.\n",
		console.USD(s.SpentTodayUSD), console.USD(s.DailyCapUSD))
}
