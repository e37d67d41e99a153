package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

// A job is one way to start a program.
type job struct {
	argv  []string
	stdin string // a file's path, or ""
	env   []string
	// want is text that the output must have, so that a program that gives up early cannot look fast.
	want string
}

func (b *bench) tool(name string, args ...string) []string {
	return append([]string{filepath.Join(b.bin, name)}, args...)
}

func (b *bench) command(j job) *exec.Cmd {
	cmd := exec.Command(j.argv[0], j.argv[1:]...)
	cmd.Dir = b.home
	cmd.Env = append([]string{"HOME=" + b.home, "PATH=" + b.bin + ":/usr/bin:/bin", "DOWNSHIFT_CONTROL_SHARE=0"}, j.env...)
	return cmd
}

// verify runs a job once and checks its output.
func (b *bench) verify(j job) {
	cmd := b.command(j)
	if j.stdin != "" {
		cmd.Stdin = bytes.NewReader(must(os.ReadFile(j.stdin)))
	}
	if out, err := cmd.CombinedOutput(); err != nil || !bytes.Contains(out, []byte(j.want)) {
		log.Fatalf("%v: want output with %q, got %v: %.500s", j.argv, j.want, err, out)
	}
}

// once times a job from start to exit. Its input is a file and its output is dropped, so no copying of ours counts.
func (b *bench) once(j job) time.Duration {
	cmd := b.command(j)
	if j.stdin != "" {
		f := must(os.Open(j.stdin))
		defer f.Close()
		cmd.Stdin = f
	}
	start := time.Now()
	check(cmd.Run())
	return time.Since(start)
}

// medians runs the jobs in turn, so that a change in the machine's load falls on all of them alike.
func (b *bench) medians(rounds int, jobs ...job) []time.Duration {
	times := make([][]time.Duration, len(jobs))
	for _, j := range jobs {
		if j.want != "" {
			b.verify(j)
		}
	}
	for range rounds {
		for i, j := range jobs {
			times[i] = append(times[i], b.once(j))
		}
	}
	medians := make([]time.Duration, len(jobs))
	for i := range times {
		slices.Sort(times[i])
		medians[i] = times[i][rounds/2]
	}
	return medians
}

// startUpLimit is the most time that any hook may take for an ordinary event, as a multiple of the empty program's.
const startUpLimit = 2

// startUp reports a hook's time as a multiple of the empty program's. Most of the difference is page faults: from a larger
// binary, a growing stack, and the start-up of libraries. To see them, build the binary without "-s -w" and run:
//
//	perf record -g -e page-faults -c 1 ds-route hook < event.json && perf report
func (b *bench) startUp(name string, j job) {
	times := b.medians(1000, job{argv: []string{b.empty}, stdin: j.stdin}, j)
	empty, hook := times[0], times[1]
	b.atMost(name, float64(hook)/float64(empty), startUpLimit, "x", against(hook, empty))
}

func against(took, empty time.Duration) string {
	return fmt.Sprintf("%.2f ms against %.2f ms", ms(took), ms(empty))
}

// cost reports a job's time and its peak memory.
func (b *bench) cost(name string, j job, limitMS, limitMB float64) {
	b.atMost(name+": time", ms(b.medians(11, j)[0]), limitMS, "ms", "")
	b.atMost(name+": memory", b.peakMB(j), limitMB, "MB", "")
}

func ms(d time.Duration) float64 { return d.Seconds() * 1000 }
