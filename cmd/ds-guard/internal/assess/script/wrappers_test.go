package script

import (
	"slices"
	"testing"
)

func TestWrappersAreSeenThrough(t *testing.T) {
	for place, lines := range map[Place][]string{
		Here: {
			`sudo -u root probe -f a`,
			`env -i - A=b probe -f a`,
			`env -S 'probe -f a'`,
			`timeout -s KILL 5 nice -n 1 nohup probe -f a`,
			`su user -c 'probe -f a'`,
			`flock file probe -f a`,
			`watch -n 1 'probe -f' a`,
			`npx -p pkg probe@2 -f a`,
			`pnpm --unknown value exec probe -f a`,
			`uv run --with pkg probe -f a`,
			`direnv exec . probe -f a`,
			`eval 'probe -f' a`,
			`trap 'probe -f a' EXIT`,
			`bash -ec 'probe -f $1' name a`,
			`echo 'probe -f $1' | sh -s a`,
			`echo 'probe -f a' | sudo -i`,
			`source <(echo probe -f a)`,
			`echo 'probe -f $1' > s.sh; sh s.sh a`,
			`printf '#!/bin/sh\nprobe -f $1' > s; ./s a`,
		},
		OtherHost: {
			`ssh -p 22 host probe -f a`,
			`ssh host -i key 'probe -f a'`,
			"ssh host <<EOF\nprobe -f a\nEOF",
		},
		Container: {
			`docker exec -it -u root name probe -f a`,
			`docker run -v .:/src image probe -f a`,
			`docker compose -f file run service probe -f a`,
			`docker-compose run service probe -f a`,
			`kubectl -n space exec pod --unknown value -- probe -f a`,
			`heroku run -a app 'probe -f a'`,
		},
		Throwaway: {
			`docker run --rm -e A=b image probe -f a`,
		},
	} {
		for _, line := range lines {
			probes := follow(t, line).named("probe")
			if len(probes) != 1 || arguments(probes[0]) != "-f|a" || probes[0].Place != place {
				t.Errorf("%q: want place %d, got %q in %+v", line, place, showAll(probes, arguments), probes)
			}
		}
	}
}

func TestWrappersThatStartNothing(t *testing.T) {
	for _, line := range []string{
		`command -v probe`,
		`sudo -l probe`,
		`bash -n -c probe`,
		`bash probe`,
		`npm install probe`,
		`npm --global install exec probe`,
		`docker logs probe`,
		`ssh probe`,
		`echo probe | xargs`,
		`printf '#!/usr/bin/python\nprobe' > s; ./s`,
	} {
		if probes := follow(t, line).named("probe"); len(probes) > 0 {
			t.Errorf("%q starts %s", line, probes[0])
		}
	}
}

func TestTheVisitorIsToldOfWrappersApart(t *testing.T) {
	tr := follow(t, `sudo env A=b sh -c 'eval probe'; env`)
	commands := showAll(tr.commands, (*Command).String)
	if !slices.Equal(tr.wrappers, []string{"sudo", "env", "sh", "eval"}) || commands != "probe; env" {
		t.Errorf("wrappers %q, commands %q", tr.wrappers, commands)
	}
}

func TestCommandsThatAreStartedForItems(t *testing.T) {
	checkProbes(t, arguments, []lineCase{
		{`echo a b | xargs -n 1 probe -f`, "-f|a|b"},
		{`echo a b | xargs -I % probe % dir/%.txt`, "a|dir/a.txt; b|dir/b.txt"},
		{`echo a | xargs -i sh -c 'probe {}'`, "a"},
		{`ls | xargs probe`, "<{}>"},
		{`echo '$x' | xargs probe`, "<{}>"},
		{`parallel 'probe {} c' ::: a b`, "a|c; b|c"},
		{`find . -exec probe {} \; -ok probe dir/{} +`, "<{}>; <dir/{}>"},
		{`fd -x probe -f`, "-f|<{}>"},
	})
}

func TestAVisitorCanFollowWhatACommandStarts(t *testing.T) {
	tr := follow(t, `x=a; cd / && runner probe b`)
	runner := tr.named("runner")[0]
	runner.Shell(`probe $x $PWD`)
	runner.Exec(runner.Args)
	if got := showAll(tr.named("probe"), arguments); got != "a|/; b" {
		t.Errorf("got %s", got)
	}
}
