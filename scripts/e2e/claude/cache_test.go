//go:build e2e && unix

package claude

import (
	"encoding/json"
	"math"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"downshift/scripts/e2e/world"
)

const (
	expiryNotice = "The prompt cache has expired."
	missNotice   = "no more pings in this session"

	// coffee is a pause that the five-minute cache survives with one ping.
	coffee = 7 * time.Minute
)

// workingDay plays a session with every kind of pause, and returns it with its screen.
func workingDay(w *World, withPings bool) (Session, string) {
	w.T.Helper()
	pings := func(n int) int {
		if withPings {
			return n
		}
		return 0
	}
	// The reports of a subagent in the background come in no fixed order, so two runs could not be compared.
	w.Setenv("CLAUDE_CODE_DISABLE_BACKGROUND_TASKS=1")
	s := w.startCacheSession()

	s.ask(calls(Bash("echo hello")))
	s.pause("a short pause", 2*time.Minute, 0)
	s.ask()
	s.pause("a pause that needs no ping after all", 290*time.Second, pings(1))
	s.ask()
	s.pause("a long pause", 12*time.Minute, pings(2))
	s.ask()
	s.askSlowly("a command with no text", 8*time.Minute, pings(1), calls(Bash(slowCommand)))
	s.askSlowly("a command with a text", 30*time.Minute, pings(6), calls(text("I will run the tests."), Bash(slowCommand)))
	s.askSlowly("a subagent", 10*time.Minute, pings(2), s.spawnSlowAgent())
	world.Want(w.T, "the screen while the cache is alive", s.Screen(), "!"+expiryNotice)
	s.pause("a pause that outlasts the pings", time.Hour, pings(4))
	s.ask()
	screen := s.Screen()
	return s.exit(), screen
}

func TestCacheLowersTheCostOfASession(t *testing.T) {
	t.Parallel()
	w := newCacheWorld(t)
	plain := newCacheWorld(t)
	w.SetUp("--with", "cache", "--without", "route,compact")
	with, screen := workingDay(w, true)
	without, _ := workingDay(plain, false)

	saved := without.cost() - with.cost()
	var stats struct {
		Cache struct {
			Net float64 `json:"saved_usd"`
		}
	}
	if err := json.Unmarshal([]byte(w.Output("", "ds-stats", "--json")), &stats); err != nil {
		t.Fatal(err)
	}
	t.Logf("$%.4f without ds-cache, $%.4f with it: $%.4f saved, and ds-stats says $%.4f", without.cost(), with.cost(), saved, stats.Cache.Net)
	if saved <= 0 {
		t.Error("ds-cache has saved nothing")
	}
	if math.Abs(stats.Cache.Net-saved) > 0.02*saved {
		t.Error("ds-stats is more than 2% off")
	}

	wantSameRequests(t, w.mainRequests(with), plain.mainRequests(without))
	wantExpiryNotice(t, screen, with)
}

// ofOneRun matches what differs between any two runs: ids, a subagent's size, which counts them, and its real duration.
var ofOneRun = regexp.MustCompile(`toolu_\d+|[0-9a-f-]{16,}|(subagent_tokens|duration_ms): \d+`)

// mainRequests returns the whole text of each main request, without what belongs to this world or this run.
func (w *World) mainRequests(s Session) (texts []string) {
	for _, r := range s.lane(mainLane) {
		text := strings.ReplaceAll(r.raw, filepath.Base(filepath.Dir(w.Home)), "WORLD")
		texts = append(texts, ofOneRun.ReplaceAllString(text, "ID"))
	}
	return texts
}

func wantSameRequests(t *testing.T, with, without []string) {
	t.Helper()
	if len(with) != len(without) {
		t.Fatalf("%d main requests with ds-cache, and %d without", len(with), len(without))
	}
	for i, a := range with {
		b := without[i]
		at := 0
		for at < min(len(a), len(b)) && a[at] == b[at] {
			at++
		}
		if a != b {
			from := max(0, at-100)
			t.Fatalf("main request %d differs.\nwith:    %.300s\nwithout: %.300s", i, a[from:], b[from:])
		}
	}
}

// wantExpiryNotice checks that the user, and not the model, was told once what the session's last prompt then cost.
func wantExpiryNotice(t *testing.T, screen string, s Session) {
	t.Helper()
	notices := regexp.MustCompile(expiryNotice+` .* \$([0-9.]+) more .*/clear`).FindAllStringSubmatch(screen, -1)
	if len(notices) != 1 {
		t.Fatalf("want one notice of the expiry on the screen:\n%s", screen)
	}
	main := s.lane(mainLane)
	last := main[len(main)-1]
	price := listPrices[last.Model]
	extra := float64(last.usage.CacheWrite) * (price.writeMinutes - price.read) / 1e6
	if told, _ := strconv.ParseFloat(notices[0][1], 64); math.Abs(told-extra) > 0.01 {
		t.Errorf("the next prompt cost $%.3f more, but the notice is: %s", extra, notices[0][0])
	}
	for _, r := range s.requests {
		world.Want(t, "a request of the lane "+r.lane, r.raw, "!"+expiryNotice)
	}
}

func TestCachePingsLongerForASubagentInTheBackground(t *testing.T) {
	t.Parallel()
	w := newCacheWorld(t)
	w.SetUp("--with", "cache")
	s := w.startCacheSession()
	s.ask(s.spawnSlowAgent())
	s.Await("Backgrounded agent")
	s.changeAPI(func(a *messagesAPI) { a.script[mainLane] = append(a.script[mainLane], says("The agent has reported.")) })
	s.runSlowCommand("the subagent's work", 30*time.Minute, 6)
	s.awaitAnswer("The agent has reported.")
	if u := s.api.session(t).lane(mainLane)[2].usage; u.CacheRead < u.CacheWrite {
		t.Errorf("the request with the subagent's report missed the cache: %s", world.JSON(u))
	}
}

func TestCacheStopsAfterAMissedPing(t *testing.T) {
	t.Parallel()
	w := newCacheWorld(t)
	w.SetUp("--with", "cache")
	s := w.startCacheSession()
	s.ask()
	s.changeAPI(func(a *messagesAPI) { clear(a.cache.entries) })
	s.pause("the API has lost its cache", 20*time.Minute, 1)
	s.Await(missNotice)
	s.ask()
	s.pause("the next pause", 20*time.Minute, 0)
	for _, r := range s.exit().requests {
		world.Want(t, "a request of the lane "+r.lane, r.raw, "!"+missNotice)
	}
}

func TestCacheSendsNoPingWhenItIsBroken(t *testing.T) {
	t.Parallel()
	w := newCacheWorld(t)
	w.Install("~/tools", "ds-setup", "ds-cache")
	w.Sh(`"$HOME/tools/ds-setup" --with cache --without route,compact`)
	s := w.startCacheSession()
	// Each fault comes once before the request, and once while the timer runs.
	for _, fault := range []struct {
		name        string
		cause, mend func()
	}{
		{"a missing binary", func() { w.Sh(`rm "$HOME/tools/ds-cache"`) }, func() { w.Install("~/tools", "ds-cache") }},
		{"a bad setting", func() { w.configureCache(`"max_pings_5m": "many"`) }, func() { w.configureCache("") }},
		{"turned off", func() { w.configureCache(`"enabled": false`) }, func() { w.configureCache("") }},
	} {
		s.ask()
		fault.cause()
		s.pause(fault.name+", since the request", coffee, 0)
		s.ask()
		s.pause(fault.name, coffee, 0)
		fault.mend()
		s.ask()
		s.pause(fault.name+", mended", coffee, 1)
	}
	s.exit()
}

func (w *World) configureCache(settings string) {
	w.T.Helper()
	w.Write("~/.downshift/config.json", `{"cache": {`+settings+`}}`)
}

func TestCacheSendsNoPingThatWouldMiss(t *testing.T) {
	t.Parallel()
	w := newCacheWorld(t)
	w.SetUp("--with", "cache")
	s := w.startCacheSession()
	command := func(line, result string) func() {
		return func() {
			s.send(line)
			// The client asks first if a change would cost the cache.
			s.PressUntil(world.Enter, result, func() bool { return s.Shows(result) })
		}
	}
	for _, upset := range []struct {
		name   string
		happen func()
	}{
		{"a sleep past the expiry", func() { s.clock.sleep(6 * time.Minute) }},
		{"a sleep until just before it", func() { s.clock.sleep(295 * time.Second) }},
		{"a change of effort in the model picker", func() {
			const altP, right = "\x1bp", "\x1b[C"
			s.Type(altP)
			s.Await("Medium effort")
			s.PressUntil(right, "another effort", func() bool { return !s.Shows("Medium effort") })
			s.PressUntil(world.Enter, "the picker's end", func() bool { return s.Shows("Model set to") })
		}},
		{"/effort", command("/effort low", "Set effort level to low")},
		{"/compact", command("/compact", "Compacted")},
		{"/model", command("/model sonnet", "Set model to")},
		{"/clear", func() {
			s.send("/clear")
			s.Until("an empty conversation", func() bool { return !s.Shows("This is answer") })
		}},
	} {
		s.ask()
		before := len(s.pings())
		upset.happen()
		s.clock.pass(30 * time.Minute)
		if n := len(s.pings()) - before; n != 0 {
			t.Errorf("%d pings after %s", n, upset.name)
		}
		s.ask()
		s.pause("the pause after the one with "+upset.name, coffee, 1)
		s.ask()
		s.wantWarm("after " + upset.name)
	}
	s.exit()
}

// These changes are made with keys, so the mod hears of no command.
func TestCacheSendsNoPingAfterAChangeByKeys(t *testing.T) {
	const esc, up, down, altO, altT = "\x1b", "\x1b[A", "\x1b[B", "\x1bo", "\x1bt"
	for name, change := range map[string]func(*cacheSession){
		"a rewind": func(s *cacheSession) {
			s.PressUntil(esc+esc, "the list of prompts", func() bool { return s.Shows("Rewind") })
			s.Type(up)
			s.PressUntil(world.Enter, "a shorter conversation", func() bool { return !s.Shows("This is answer 2") })
		},
		"thinking off": func(s *cacheSession) {
			s.Type(altT)
			s.PressUntil(down, "the choice of off", func() bool { return s.Shows("❯ 2. Off") })
			s.PressUntil(world.Enter, "the dialog's end", func() bool { return s.Shows("Thinking off") })
		},
		"a request in fast mode": func(s *cacheSession) {
			s.Type(altO)
			s.Await("Fast mode OFF")
			s.Type("\t")
			s.Await("Fast mode ON")
			s.PressUntil(world.Enter, "the dialog's end", func() bool { return s.Shows("model set to") })
			s.ask()
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newCacheWorld(t)
			w.Setenv("ANTHROPIC_MODEL=claude-sonnet-4-6", "CLAUDE_CODE_SKIP_FAST_MODE_ORG_CHECK=1") // its thinking can be turned off
			w.SetUp("--with", "cache")
			s := w.startCacheSession()
			s.ask()
			s.pause("before it", coffee, 1)
			s.ask()
			change(s)
			s.pause("after it", coffee, 0)
		})
	}
}

func TestCacheWithASubscription(t *testing.T) {
	t.Parallel()
	w := newCacheWorld(t)
	w.Setenv(subscription)
	w.SetUp("--with", "cache")
	s := w.startCacheSession()
	limitUsed := func(share string) {
		s.changeAPI(func(a *messagesAPI) {
			a.headers = map[string]string{
				"anthropic-ratelimit-unified-status":         "allowed",
				"anthropic-ratelimit-unified-5h-utilization": share,
				"anthropic-ratelimit-unified-5h-reset":       strconv.FormatInt(s.clock.now().Add(5*time.Hour).Unix(), 10),
			}
		})
	}
	limitUsed("0.5")
	s.ask()
	s.pause("the one-hour cache", 150*time.Minute, 2)
	s.ask()
	s.wantWarm("after two pings")
	s.pause("a night", 8*time.Hour, 2)
	s.Await(expiryNotice)
	limitUsed("0.85")
	s.ask()
	s.pause("near the limit", 150*time.Minute, 0)
	s.exit()
}

func TestCacheKeepsToTheDailyCap(t *testing.T) {
	t.Parallel()
	w := newCacheWorld(t)
	const dailyCap = 0.03 // A ping costs about $0.013.
	w.configureCache(`"daily_cap_usd": ` + world.JSON(dailyCap))
	w.SetUp("--with", "cache")
	s := w.startCacheSession()
	s.ask()
	s.pause("up to the cap", time.Hour, 2)
	s.ask()
	s.pause("at the cap", time.Hour, 0)
	s.exit()
	if spent := (Session{t: t, requests: s.pings()}).cost(); spent > dailyCap {
		t.Errorf("the pings cost $%.4f", spent)
	}
}

// wantOnePingToKeepItWarm runs a short session in which nothing keeps ds-cache from its work.
func (w *World) wantOnePingToKeepItWarm(turns ...Turn) Session {
	w.T.Helper()
	s := w.startCacheSession()
	s.ask(turns...)
	s.pause("a pause", coffee, 1)
	s.ask()
	s.wantWarm("after the pause")
	if logged := w.Records("ping"); len(logged) != 1 {
		w.T.Errorf("the log has %d pings, want 1", len(logged))
	}
	return s.exit()
}

func TestCacheWithManagedSettings(t *testing.T) {
	t.Parallel()
	w := newCacheWorld(t)
	w.WriteEtc("claude-code/managed-settings.json", `{"env": {"SET_BY": "the organisation"}}`)
	w.SetUp("--with", "cache")
	s := w.wantOnePingToKeepItWarm(calls(Bash("printenv SET_BY")))
	world.Want(t, "a variable from the managed settings", s.result(0), "the organisation")
}

func TestCacheInTwoScopesPingsOnce(t *testing.T) {
	t.Parallel()
	w := newCacheWorld(t)
	w.SetUp("--with", "cache")
	w.Install("~/bin", "ds-cache") // a project's files find a binary only on PATH
	w.SetUp("--with", "cache", "--scope", "project")
	for _, mod := range []string{cacheMod, ".claude/skills/ds-cache"} {
		if !w.Exists(mod) {
			t.Fatalf("ds-setup has not written %s", mod)
		}
	}
	w.wantOnePingToKeepItWarm()
}

func TestCachePingCarriesNoSecret(t *testing.T) {
	t.Parallel()
	w := newCacheWorld(t)
	w.KeepVaults()
	secrets := map[string]string{"CLAUDE.md": world.NewSecret(), "a command": world.NewSecret()}
	w.Write("CLAUDE.md", w.Read("CLAUDE.md")+"Deploy with "+secrets["CLAUDE.md"]+".\n")
	w.Write("key.txt", secrets["a command"])
	w.SetUp("--with", "cache,redact")
	s := w.wantOnePingToKeepItWarm(calls(Bash("cat key.txt")))
	s.wantHidden(secrets)
	for _, ping := range s.lane(pingLane) {
		if !world.Placeholder.MatchString(ping.said()) || !world.Placeholder.MatchString(ping.results()[0].Content.text()) {
			t.Error("the ping lacks the placeholder of a secret")
		}
	}
}
