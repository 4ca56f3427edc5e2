package lsp

import (
	"context"
	"encoding/gob"
	"fmt"
	"os"
	"slices"
	"sync"
)

// workerVariable tells a process that it was started as the worker.
const workerVariable = "PERFLINT_LSP_WORKER"

func isWorker() bool { return os.Getenv(workerVariable) != "" }

// A job is all that the worker needs to know. Each one cancels the last.
type job struct {
	Generation int
	Files      []openFile // the most recently edited first
	Encoding   encoding
	Build      buildOptions
}

type openFile struct {
	Path   string
	URI    documentURI
	Text   string
	FixAll bool // is wanted
}

func (j job) file(path string) (openFile, bool) {
	if i := slices.IndexFunc(j.Files, func(f openFile) bool { return f.Path == path }); i >= 0 {
		return j.Files[i], true
	}
	return openFile{}, false
}

// A result covers the open files of one folder, or the fixing of one file.
type result struct {
	Generation int
	Files      map[documentURI]fileResult
	FixAll     *fixAllResult
	Notice     notice
}

type fileResult struct {
	Broken bool // the package cannot be analysed, so the old marks stay
	Marks  []mark
	Hints  []hint
}

type fixAllResult struct {
	URI   documentURI
	Edits []textEdit
}

// A notice goes to the editor's log, or before the user's eyes if they must act.
type notice struct {
	Text string
	Show bool
}

// An analyst keeps a worker process supplied with the latest job. It starts one when there is
// something to do, and after a crash not before the next change.
type analyst struct {
	wake    signal
	next    func() job
	accept  func(result)
	stop    context.CancelFunc
	running sync.WaitGroup
}

func newAnalyst(next func() job, accept func(result)) *analyst {
	ctx, stop := context.WithCancel(context.Background())
	a := &analyst{wake: newSignal(), next: next, accept: accept, stop: stop}
	a.running.Go(func() {
		for failed := false; a.await(ctx); failed = true {
			if err := a.supervise(ctx); ctx.Err() == nil {
				text := fmt.Sprintf("the analysis stopped (%v) and starts again at the next edit; the server's log has the details", err)
				accept(result{Notice: notice{text, !failed}})
			}
		}
	})
	return a
}

func (a *analyst) close() {
	a.stop()
	a.running.Wait()
}

func (a *analyst) await(ctx context.Context) bool {
	select {
	case <-a.wake:
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}

// supervise runs one worker until it or ctx ends.
func (a *analyst) supervise(ctx context.Context) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	worker := child(self, os.Args[1:]...)
	worker.Env = append(os.Environ(), workerVariable+"=1")
	in, err := worker.StdinPipe()
	if err != nil {
		return err
	}
	out, err := worker.StdoutPipe()
	if err != nil {
		return err
	}
	if err := worker.Start(); err != nil {
		return err
	}
	ctx, ended := context.WithCancel(ctx)
	defer ended()
	context.AfterFunc(ctx, func() { dismiss(worker, in) })
	a.running.Go(func() {
		for jobs := gob.NewEncoder(in); jobs.Encode(a.next()) == nil && a.await(ctx); {
		}
	})
	for results := gob.NewDecoder(out); ; {
		var r result
		if results.Decode(&r) != nil {
			break
		}
		a.accept(r)
	}
	ended()
	return worker.Wait()
}
