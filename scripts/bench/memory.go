package main

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
)

// peakFlag makes this program run a job and print its peak memory. Linux counts a parent's peak towards its child's,
// so a job is started by a new copy of this program, which is still small.
const peakFlag = "-report-peak-of"

// peakMB returns a job's largest resident size.
func (b *bench) peakMB(j job) float64 {
	j.argv = append([]string{must(os.Executable()), peakFlag}, j.argv...)
	cmd := b.command(j)
	cmd.Dir = "" // this program starts only inside the repository; reportPeak runs the job in its home
	if j.stdin != "" {
		f := must(os.Open(j.stdin))
		defer f.Close()
		cmd.Stdin = f
	}
	return must(strconv.ParseFloat(string(must(cmd.Output())), 64)) / 1e6
}

func reportPeak(argv []string) {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = os.Getenv("HOME")
	cmd.Stdin = os.Stdin
	check(cmd.Run())
	fmt.Print(peakBytes(cmd.ProcessState))
}
