package lsp

import (
	"errors"
	"fmt"
	"go/build"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/perflint/perflint/internal/host/driver"
)

const (
	// goplsVariable names the gopls to use.
	goplsVariable = "PERFLINT_GOPLS"

	// triedVariable lists the programs that were started as gopls on the way to this process. If it
	// is set, the last one was a link to, a copy of or a script around perflint-gopls.
	triedVariable = "PERFLINT_GOPLS_TRIED"
)

// Gopls behaves as gopls does with these arguments, and returns the exit status. When that is to
// serve an editor on standard input and output, it adds perflint's findings.
func Gopls(args []string) int {
	err := runGopls(args)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		return exit.ExitCode()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "perflint-gopls:", err)
		return 1
	}
	return 0
}

func runGopls(args []string) error {
	if isWorker() {
		return work(os.Stdin, os.Stdout, driver.Request{Tests: true})
	}
	tried := filepath.SplitList(os.Getenv(triedVariable))
	path, err := findGopls(tried)
	if err != nil {
		if servesEditor(args) {
			refuseEditor(err)
		}
		return err
	}
	os.Setenv(triedVariable, strings.Join(append(tried, path), string(filepath.ListSeparator)))
	gopls := child(path, args...)
	if len(tried) > 0 || !servesEditor(args) {
		return become(gopls)
	}
	return front(gopls)
}

// findGopls looks on PATH and then where go install puts it, as editors do.
func findGopls(tried []string) (string, error) {
	if name := os.Getenv(goplsVariable); name != "" && len(tried) == 0 {
		path, err := exec.LookPath(name)
		if err != nil {
			return "", fmt.Errorf("%s: %w", goplsVariable, err)
		}
		return path, nil
	}
	dirs := append(filepath.SplitList(os.Getenv("PATH")), os.Getenv("GOBIN"))
	for _, root := range filepath.SplitList(build.Default.GOPATH) {
		dirs = append(dirs, filepath.Join(root, "bin"))
	}
	for _, dir := range dirs {
		// A relative entry would run a program out of whatever project is open.
		if path, err := exec.LookPath(filepath.Join(dir, "gopls")); filepath.IsAbs(dir) && err == nil && !slices.Contains(tried, path) {
			return path, nil
		}
	}
	return "", errors.New(`gopls is not installed; run "go install golang.org/x/tools/gopls@latest", or set ` + goplsVariable + " to its path")
}

// servesEditor reports whether gopls, given args, speaks the protocol on standard input and output.
func servesEditor(args []string) bool {
	for i := 0; i < len(args); i++ {
		name, _, joined := cutFlag(args[i])
		switch name {
		case "":
			if args[i] != "serve" {
				return false
			}
		case "h", "help", "listen":
			return false
		case "v", "verbose", "vv", "veryverbose", "rpc.trace":
		default:
			if !joined && i+1 < len(args) && !strings.HasPrefix(args[i+1], "-") {
				i++ // the flag's value
			}
		}
	}
	return true
}

// refuseEditor answers initialize with err, which editors show; most hide standard error.
func refuseEditor(err error) {
	editor := newStream(os.Stdin, os.Stdout)
	first := make(chan message, 1)
	go func() {
		defer close(first)
		for m := range messages(editor) {
			first <- m
			return
		}
	}()
	select {
	case m := <-first:
		if m.isCall() {
			out := newOutbox(editor)
			out.fail(m.id, err)
			out.close()
		}
	case <-time.After(time.Second): // a person at a terminal
	}
}

// become hands this process over to cmd. Windows cannot, so there it waits for it.
func become(cmd *exec.Cmd) error {
	if runtime.GOOS == "windows" {
		cmd.Stdin, cmd.Stdout = os.Stdin, os.Stdout
		return cmd.Run()
	}
	return fmt.Errorf("starting %s: %w", cmd.Path, syscall.Exec(cmd.Path, cmd.Args, os.Environ()))
}

// front runs gopls behind a proxy, and returns when it has ended. If we are killed instead, gopls
// finds its input closed, just as if the editor had been.
func front(gopls *exec.Cmd) error {
	in, err := gopls.StdinPipe()
	if err != nil {
		return err
	}
	// Wait would close a StdoutPipe before the last messages are read.
	out, outWriter, err := os.Pipe()
	if err != nil {
		return err
	}
	gopls.Stdout = outWriter
	if err := gopls.Start(); err != nil {
		return fmt.Errorf("starting gopls: %w", err)
	}
	outWriter.Close()

	editor := newStream(os.Stdin, os.Stdout)
	p := &proxy{server: newServer(editor), gopls: newStream(out, in)}
	defer p.close()
	stop := func(side string, err error) {
		if err != nil {
			fmt.Fprintf(os.Stderr, "perflint-gopls: reading from %s: %v\n", side, err)
		}
		dismiss(gopls, in)
	}
	drained := make(chan struct{})
	go func() { stop("the editor", p.fromEditor(editor)) }()
	go func() { stop("gopls", p.fromGopls()); close(drained) }()

	err = gopls.Wait()
	select {
	case <-drained:
	case <-time.After(exitGrace): // a child of gopls holds the pipe
	}
	if err != nil {
		return fmt.Errorf("gopls: %w", err)
	}
	return nil
}
