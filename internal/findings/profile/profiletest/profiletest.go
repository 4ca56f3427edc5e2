// Package profiletest makes profiles from text, for tests that need exact shares.
package profiletest

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"

	pprof "github.com/google/pprof/profile"
)

// Encode returns a gzipped profile. The first line of text is "cpu" or "allocs". Each other line
// is a count of samples or objects, then a stack from the outside in:
//
//	12 example.com/p.F+3 runtime.newobject
//	1x4096 main.work+1@/src/cmd/app/main.go
//
// A frame's +3 is its offset from the function's first line. Objects have 16 bytes unless the
// count gives their size. A line may start with the name of a benchmark of package p.
func Encode(text string) ([]byte, error) {
	const tick, firstLine = 10_000_000, 1000
	kind, samples, _ := strings.Cut(text, "\n")
	p := &pprof.Profile{Period: tick, SampleType: []*pprof.ValueType{{Type: "samples"}, {Type: "cpu"}}}
	if kind == "allocs" {
		p.SampleType = []*pprof.ValueType{{Type: "alloc_objects"}, {Type: "alloc_space"}}
	}
	funcs := map[string]*pprof.Function{}
	for line := range strings.Lines(samples) {
		fields := strings.Fields(line)
		if len(fields) == 0 {
			continue
		}
		sample := new(pprof.Sample)
		if strings.HasPrefix(fields[0], "Benchmark") {
			sample.Label, fields = map[string][]string{"perflint.package": {"p"}, "perflint.benchmark": {fields[0]}}, fields[1:]
		}
		count, size, _ := strings.Cut(fields[0], "x")
		sample.Value = []int64{number(count), number(count) * tick}
		if kind == "allocs" {
			sample.Value[1] = number(count) * cmp.Or(number(size), 16)
		}
		if size != "" {
			sample.NumLabel = map[string][]int64{"bytes": {number(size)}}
		}
		for _, frame := range fields[1:] {
			frame, file, _ := strings.Cut(frame, "@")
			name, offset, _ := strings.Cut(frame, "+")
			if funcs[name] == nil {
				funcs[name] = &pprof.Function{ID: uint64(len(funcs) + 1), Name: name, Filename: cmp.Or(file, "/src/any.go"), StartLine: firstLine}
				p.Function = append(p.Function, funcs[name])
			}
			at := &pprof.Location{ID: uint64(len(p.Location) + 1), Line: []pprof.Line{{Function: funcs[name], Line: firstLine + number(offset)}}}
			p.Location, sample.Location = append(p.Location, at), append([]*pprof.Location{at}, sample.Location...)
		}
		p.Sample = append(p.Sample, sample)
	}
	var data bytes.Buffer
	err := p.Write(&data)
	return data.Bytes(), err
}

// number returns 0 for a part that is left out.
func number(text string) int64 {
	n, _ := strconv.ParseInt(text, 10, 64)
	return n
}
