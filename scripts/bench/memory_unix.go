//go:build unix

package main

import (
	"os"
	"runtime"
	"syscall"
)

// peakBytes returns the largest resident size of a process that has ended.
func peakBytes(ended *os.ProcessState) int64 {
	usage, _ := ended.SysUsage().(*syscall.Rusage)
	if runtime.GOOS == "darwin" { // macOS counts bytes, and the others count KiB
		return usage.Maxrss
	}
	return usage.Maxrss * 1024
}
