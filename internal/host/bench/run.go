package bench

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/perf/benchfmt"
)

// run runs one benchmark in a binary, for a time as in -benchtime. Its error may be a Failure.
func (s *Suite) run(ctx context.Context, b *Benchmark, binary, benchTime string, flags ...string) (Result, error) {
	var only, below []string
	for _, name := range b.leaves() {
		only, below = append(only, exactly(name)), append(below, exactly(name)+"/^")
	}
	flags = append(flags, "-test.bench="+strings.Join(only, "|"), "-test.skip="+strings.Join(below, "|"), "-test.benchtime="+benchTime)
	out, err := s.execute(ctx, b.Package, binary, flags...)
	if err != nil {
		return Result{}, err
	}
	if failures := out.allFailures(); len(failures) > 0 {
		failures[0].Name = b.Name
		return Result{}, failures[0]
	}
	var sum Result
	for _, name := range b.leaves() {
		result, ok := out.results[name]
		if !ok {
			return result, Failure{b.Package, b.Name, "gives no result when it runs alone", ""}
		}
		sum = sum.plus(result)
	}
	return sum, nil
}

// execute runs a test binary, and stops it if one benchmark takes too long.
func (s *Suite) execute(ctx context.Context, pkg Package, binary string, flags ...string) (*transcript, error) {
	// The testing package needs several runs to reach the time that is asked for.
	asked, _ := time.ParseDuration(s.Time)
	limit := s.Timeout + 3*asked
	running, stop := context.WithCancel(ctx)
	defer stop()
	watchdog := time.AfterFunc(limit, stop)
	defer watchdog.Stop()

	t := &transcript{pkg: pkg, results: map[string]Result{}, onStart: func() { watchdog.Reset(limit) }}
	cmd := exec.CommandContext(running, binary, append(flags, "-test.run=^$", "-test.v=test2json", "-test.benchmem", "-test.paniconexit0")...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = pkg.Dir, t, t
	cmd.WaitDelay = time.Second // a child of the benchmark may keep the pipe open
	err := cmd.Run()
	t.readLine(string(t.partial))
	_, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
	case running.Err() != nil:
		t.crashed(fmt.Sprintf("did not finish in %v, and was stopped; -benchtimeout sets that limit", limit))
	case !exited:
		return nil, Failure{pkg, "", "cannot run", err.Error()}
	case cmd.ProcessState.ExitCode() == 1 && t.ended && len(t.failures) > 0: // they are the whole cause
	case t.panicked:
		t.crashed("panicked")
	default:
		t.crashed(fmt.Sprintf("ended with %v", err))
	}
	return t, nil
}

const (
	shownLines  = 8 // of the output of a failure
	longestLine = 4096

	// frame starts the testing package's own lines, even after output that has no newline.
	frame = "\x16"
)

// A transcript follows the output of a test binary. It keeps little, however much that writes.
type transcript struct {
	pkg     Package
	onStart func()

	started  []string
	results  map[string]Result
	failures []Failure
	crash    *Failure // that took the process with it

	partial  []byte
	recent   []string // the last lines of the current benchmark, or the first of a panic
	panicked bool
	ended    bool
}

func (t *transcript) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		if t.partial = append(t.partial, piece...); len(t.partial) > longestLine {
			t.partial = slices.Delete(t.partial, 0, len(t.partial)-longestLine)
		}
		if line, ok := bytes.CutSuffix(t.partial, []byte("\n")); ok {
			t.readLine(string(line))
			t.partial = t.partial[:0]
		}
	}
	return len(data), nil
}

var (
	// chatter is what the testing package prints about a run that went well.
	chatter = regexp.MustCompile(`^((goos|goarch|pkg|cpu): |Benchmark\S*$|$)`)
	// colours and markers of errors would garble the terminal.
	control = regexp.MustCompile(`[\x00-\x08\x0b-\x1f\x7f]`)
)

func (t *transcript) readLine(line string) {
	line, event, _ := strings.Cut(line, frame)
	if line = strings.TrimSpace(control.ReplaceAllString(line, "")); !t.readResult(line) && !chatter.MatchString(line) {
		t.remember(line)
	}
	switch fields := strings.Fields(event); {
	case len(fields) == 1 && (fields[0] == "PASS" || fields[0] == "FAIL"):
		t.ended = true
	case len(fields) < 3:
	case fields[1] == "RUN":
		if t.started = append(t.started, fields[2]); !t.panicked {
			t.recent = nil
		}
		t.onStart()
	case fields[1] == "FAIL:":
		t.fail(t.nameIn(fields[2]), "failed")
	}
}

// nameIn returns the benchmark that a name stands for, which may have a suffix for GOMAXPROCS.
func (t *transcript) nameIn(name string) string {
	if dash := strings.LastIndexByte(name, '-'); dash > 0 && !slices.Contains(t.started, name) {
		return name[:dash]
	}
	return name
}

func (t *transcript) remember(line string) {
	if strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ") {
		t.recent, t.panicked = nil, true
	}
	if len(t.recent) == shownLines && !t.panicked {
		t.recent = t.recent[1:]
	}
	if len(t.recent) < shownLines {
		t.recent = append(t.recent, line)
	}
}

// readResult takes the result of the current benchmark from a line, if it is there.
func (t *transcript) readResult(line string) bool {
	if len(t.started) == 0 || !strings.HasSuffix(line, " allocs/op") {
		return false
	}
	name := t.started[len(t.started)-1]
	reader := benchfmt.NewReader(strings.NewReader(line[max(strings.LastIndex(line, name), 0):]), "")
	if !reader.Scan() {
		return false
	}
	parsed, ok := reader.Result().(*benchfmt.Result)
	if ok {
		r := Result{Iterations: parsed.Iters}
		r.Nanos, _ = parsed.Value("sec/op")
		r.Nanos *= float64(time.Second)
		r.Bytes, _ = parsed.Value("B/op")
		r.Allocs, _ = parsed.Value("allocs/op")
		t.results[name] = r
	}
	return ok
}

// fail records a failure, unless it is only that of a sub-benchmark.
func (t *transcript) fail(name, reason string) {
	if !slices.ContainsFunc(t.failures, func(f Failure) bool { return isWithin(f.Name, name) }) {
		t.failures = append(t.failures, Failure{t.pkg, name, reason, strings.Join(t.recent, "\n")})
	}
}

// crashed blames the end of the process on the last benchmark that started, or if that has given a
// result, on its function.
func (t *transcript) crashed(reason string) {
	t.crash = &Failure{t.pkg, "", reason, strings.Join(t.recent, "\n")}
	if len(t.started) > 0 && !t.ended {
		t.crash.Name = t.started[len(t.started)-1]
		if _, finished := t.results[t.crash.Name]; finished {
			t.crash.Name = functionOf(t.crash.Name)
		}
	}
}

func (t *transcript) allFailures() []Failure {
	if t.crash == nil {
		return t.failures
	}
	return append(slices.Clip(t.failures), *t.crash)
}
