package cli

import (
	"errors"
	"flag"
	"io"
	"os"
	"runtime"
	"runtime/pprof"
	"runtime/trace"
)

// debugOptions name the files that receive profiles of perflint itself.
type debugOptions struct{ cpu, memory, trace string }

func (d *debugOptions) register(fs *flag.FlagSet) {
	fs.StringVar(&d.cpu, "cpuprofile", "", "write a CPU profile of perflint itself to `file`")
	fs.StringVar(&d.memory, "memprofile", "", "write a heap profile of perflint itself to `file`")
	fs.StringVar(&d.trace, "trace", "", "write an execution trace of perflint itself to `file`")
}

// record runs work under the requested profilers.
func (d *debugOptions) record(work func() error) error {
	if d.memory == "" {
		runtime.MemProfileRate = 0 // linking package pprof turns the sampling on
	}
	work = recording(d.cpu, work, pprof.StartCPUProfile, func(io.Writer) error {
		pprof.StopCPUProfile()
		return nil
	})
	work = recording(d.trace, work, trace.Start, func(io.Writer) error {
		trace.Stop()
		return nil
	})
	return recording(d.memory, work, func(io.Writer) error { return nil }, func(w io.Writer) error {
		runtime.GC() // the profile is as of the last collection
		return pprof.WriteHeapProfile(w)
	})()
}

// recording wraps work in start and stop, which write to the named file, if there is a name.
func recording(name string, work func() error, start, stop func(io.Writer) error) func() error {
	if name == "" {
		return work
	}
	return func() error {
		file, err := os.Create(name)
		if err != nil {
			return err
		}
		if err := start(file); err != nil {
			return errors.Join(err, file.Close())
		}
		outcome := work()
		if err := errors.Join(stop(file), file.Close()); err != nil {
			return err
		}
		return outcome
	}
}
