package lsp

import (
	"cmp"
	"context"
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/perflint/perflint/analyzers"
	"github.com/perflint/perflint/internal/findings/settings"
	"github.com/perflint/perflint/internal/host/driver"
	"github.com/perflint/perflint/internal/host/fix"
	"github.com/perflint/perflint/internal/support/modtree"
)

const (
	debounce     = 50 * time.Millisecond
	pollInterval = time.Second

	// slowAnalysis is the time from which an analysis leaves enough garbage to delay the next.
	slowAnalysis = 100 * time.Millisecond

	// stuckAfter is how long a cancelled analysis may run on before the worker gives itself up.
	stuckAfter = 30 * time.Second
)

// A worker analyses open files, one job at a time.
type worker struct {
	driver   *driver.Driver
	base     driver.Request // what the command line asks for
	editable func() (func(file string) bool, error)
	results  *gob.Encoder
	notices  map[string]notice // the last one for each file or folder, so that none is repeated
	warned   bool              // of a failing go command
}

// work serves jobs until its input closes.
func work(in io.Reader, out io.Writer, base driver.Request) error {
	driver.PaceServer()
	base.Settings = cmp.Or(base.Settings, new(settings.Resolver))
	w := &worker{
		driver:   driver.New(analyzers.Suite.Recorders),
		base:     base,
		editable: sync.OnceValues(func() (func(string) bool, error) { return fix.Editable(context.Background()) }),
		results:  gob.NewEncoder(out),
		notices:  map[string]notice{},
	}
	jobs := gob.NewDecoder(in)
	for finish := func(time.Duration) bool { return true }; ; {
		var j job
		if err := jobs.Decode(&j); err != nil { // the server is gone
			finish(exitGrace)
			return nil
		}
		if !finish(stuckAfter) {
			return fmt.Errorf("an analysis still ran %v after it was cancelled", stuckAfter)
		}
		for i, file := range j.Files {
			j.Files[i].Path = driver.FileName(file.Path)
		}
		finish = w.start(j)
	}
}

// start runs j in the background. The function it returns cancels j and reports whether it ended in time.
func (w *worker) start(j job) (finish func(time.Duration) bool) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		w.follow(ctx, j)
	}()
	return func(limit time.Duration) bool {
		cancel()
		select {
		case <-done:
			return true
		case <-time.After(limit):
			return false
		}
	}
}

// follow analyses j once typing pauses, and again whenever its inputs change on disk. It polls,
// because editors watch neither a profile outside the project nor, by default, anything on Linux.
func (w *worker) follow(ctx context.Context, j job) {
	for _, file := range j.Files {
		if file.FixAll { // someone is waiting
			w.send(ctx, file.Path, w.newAnalysis(j).fixAll(ctx, file))
		}
	}
	var analysed string
	for pause := debounce; sleep(ctx, pause); pause = pollInterval {
		if now := j.inputs(w.base.Settings); now != analysed {
			analysed = now
			start := time.Now()
			w.analyse(ctx, j)
			if time.Since(start) > slowAnalysis && ctx.Err() == nil {
				runtime.GC() // now, and not while the user waits for the next
			}
		}
	}
}

func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

// analyse sends a result for each folder, starting with the one being edited. The others are
// analysed too because they may call into it; the driver's cache makes short work of the rest.
func (w *worker) analyse(ctx context.Context, j job) {
	a := w.newAnalysis(j)
	for _, dir := range j.folders() {
		if ctx.Err() == nil {
			w.send(ctx, dir, a.folder(ctx, dir))
		}
	}
}

// send delivers the result for a file or folder, unless it was cut short.
func (w *worker) send(ctx context.Context, subject string, r result) {
	if ctx.Err() != nil {
		return
	}
	w.warned = w.warned || r.Notice.Show
	// While a package does not compile its first error keeps changing, and one in the log is enough.
	last := w.notices[subject]
	w.notices[subject] = r.Notice
	isLogged := last.Text != "" && !last.Show
	if r.Notice == last || isLogged && !r.Notice.Show {
		r.Notice = notice{}
	}
	w.results.Encode(r) // fails only if the server is gone, which work notices
}

func (j job) folders() (dirs []string) {
	for _, file := range j.Files {
		if dir := filepath.Dir(file.Path); !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// inputs describes the state on disk of the settings, baselines and profiles that apply to j's
// files, and of the closed files beside them.
func (j job) inputs(resolver *settings.Resolver) string {
	seen := make(map[string]bool, len(j.Files))
	for _, file := range j.Files {
		seen[file.Path] = true
	}
	var state strings.Builder
	for _, dir := range j.folders() {
		names := append(resolver.Files(dir), modtree.GoFiles(dir)...)
		fmt.Fprintln(&state, dir)
		for _, name := range names {
			if seen[name] {
				continue
			}
			seen[name] = true
			if info, err := os.Stat(name); err == nil {
				fmt.Fprintln(&state, name, info.Size(), info.ModTime().UnixNano())
			}
		}
	}
	return state.String()
}
