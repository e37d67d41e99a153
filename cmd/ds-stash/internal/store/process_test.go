package store

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"testing"
	"time"
)

// Locks and crashes are between processes, so the test binary starts itself in one of these roles.
const roleVariable = "STORE_TEST_ROLE"

func TestMain(m *testing.M) {
	role := os.Getenv(roleVariable)
	if role == "" {
		os.Exit(m.Run())
	}
	if err := play(role, os.Args[1]); err != nil {
		fmt.Println(Cause(err), err)
		os.Exit(1)
	}
}

func play(role, arg string) error {
	seed, _ := strconv.ParseUint(arg, 10, 64)
	switch role {
	case "read":
		s, err := OpenReadOnly()
		if err != nil {
			return err
		}
		_, data, err := s.Get(arg)
		fmt.Print(string(data))
		return errors.Join(err, s.Close())
	case "write once":
		return writeOne(seed)
	case "write for ever":
		for ; ; seed++ {
			if err := writeOne(seed); err != nil {
				return err
			}
		}
	}
	// Stop with one entry committed only to the log, and half of another spilled after it.
	s, err := Open()
	if err != nil {
		return err
	}
	e, err := s.Put(context.Background(), Origin{}, []byte(arg), roomy)
	fmt.Print(e.Handle)
	return errors.Join(err, s.exec("PRAGMA cache_size = 5; BEGIN; INSERT INTO chunks VALUES (99, 0, zeroblob(500000)), (99, 1, x'00')"))
}

func textOf(seed uint64) []byte { return noise(seed, 100_000+int(seed%7)*100_000) }

func writeOne(seed uint64) error {
	s, err := open(time.Minute)
	if err != nil {
		return err
	}
	e, err := s.Put(context.Background(), Origin{}, textOf(seed), roomy)
	if err != nil {
		return err
	}
	fmt.Println(e.Handle, seed)
	if seed%2 == 1 { // so that a kill may also land in a deletion
		if e, err = s.Put(context.Background(), Origin{}, textOf(seed), roomy); err == nil {
			err = s.Delete(context.Background(), e.Handle)
		}
	}
	return errors.Join(err, s.Close())
}

func actor(t *testing.T, role string, arg any) *exec.Cmd {
	self, err := os.Executable()
	check(t, err)
	cmd := exec.CommandContext(t.Context(), self, fmt.Sprint(arg))
	cmd.Env = append(os.Environ(), roleVariable+"="+role)
	return cmd
}

func started(t *testing.T, cmd *exec.Cmd) *bufio.Scanner {
	out, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	return bufio.NewScanner(out)
}

func wantGiven(t *testing.T, lines []string) {
	t.Helper()
	s := opened(t, OpenReadOnly)
	for _, line := range lines {
		var handle string
		var seed uint64
		if _, err := fmt.Sscan(line, &handle, &seed); err != nil {
			t.Fatalf("a writer said %q", line)
		}
		wantText(t, s, handle, textOf(seed))
	}
	wantSound(t, s)
	check(t, s.Close())
}

func TestSixteenWritersLoseNothing(t *testing.T) {
	home(t) // they also race to create the store
	outputs := map[*exec.Cmd]*bufio.Scanner{}
	for seed := range 16 {
		cmd := actor(t, "write once", seed)
		outputs[cmd] = started(t, cmd)
	}
	var given []string
	for cmd, out := range outputs {
		for out.Scan() {
			given = append(given, out.Text())
		}
		if err := cmd.Wait(); err != nil {
			t.Error(err)
		}
	}
	wantGiven(t, given)
	if len(given) != 16 {
		t.Errorf("%d handles", len(given))
	}
}

func TestPitfallCrashMidWrite(t *testing.T) {
	home(t)
	random := rand.New(rand.NewPCG(1, 2))
	var given []string
	for round := range 16 {
		cmd := actor(t, "write for ever", round*100)
		out := started(t, cmd)
		if round%4 != 1 && out.Scan() { // the others die while they recover from the last crash
			given = append(given, out.Text())
		}
		time.Sleep(time.Duration(random.IntN(12_000)) * time.Microsecond)
		check(t, cmd.Process.Kill())
		for out.Scan() {
			given = append(given, out.Text())
		}
		_ = cmd.Wait()
		if round%4 == 3 {
			wantGiven(t, given)
		}
	}
}
