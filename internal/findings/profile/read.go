package profile

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	pprof "github.com/google/pprof/profile"

	"github.com/perflint/perflint/internal/support/filecache"
)

// maxSize limits a profile, on disk and after decompression.
const maxSize = 512 << 20

// ErrEmpty is the error for a file with no content, which go build takes for no profile.
var ErrEmpty = errors.New("is empty; did the program exit before it stopped profiling?")

var errTooLarge = fmt.Errorf("is larger than the limit of %d MiB", maxSize>>20)

var files = filecache.New(maxSize, read)

func load(name string) (f *file, err error) {
	if info, statErr := os.Stat(name); statErr == nil && info.Size() > maxSize {
		err = errTooLarge
	} else {
		f, err = files.Load(name)
	}
	if pathErr, ok := errors.AsType[*os.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return nil, fmt.Errorf("profile %s: %w", name, err)
	}
	return f, nil
}

func read(name string, content []byte) (*file, error) {
	data, err := decompress(content, maxSize)
	if err != nil {
		return nil, err
	}
	if len(data) == 0 {
		return nil, ErrEmpty
	}
	p, err := parse(data)
	if err != nil {
		return nil, err
	}
	columns, err := columnsOf(p)
	if err != nil {
		return nil, err
	}
	return charge(name, p, columns), nil
}

// decompress undoes gzip, if content is gzipped. The library would do so without a limit.
func decompress(content []byte, limit int64) ([]byte, error) {
	if !bytes.HasPrefix(content, []byte("\x1f\x8b")) {
		return content, nil
	}
	r, err := gzip.NewReader(bytes.NewReader(content))
	if err != nil {
		return nil, damaged(err)
	}
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if err != nil {
		return nil, damaged(err)
	}
	if int64(len(data)) > limit {
		return nil, fmt.Errorf("%w after decompression", errTooLarge)
	}
	return data, nil
}

func damaged(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("is truncated: its compressed data ends early")
	}
	return fmt.Errorf("is damaged: %w", err)
}

// lookalikes are files that people mistake for a profile, by how they begin.
var lookalikes = []struct{ prefix, what string }{
	{"heap profile:", "a heap profile in text form; fetch it without debug=1"},
	{"goroutine ", "a goroutine dump"},
	{"go 1.", "an execution trace"},
	{"mode: ", "a coverage profile"},
	{"\x7fELF", "an executable"},
}

func parse(data []byte) (*pprof.Profile, error) {
	for _, l := range lookalikes {
		if bytes.HasPrefix(data, []byte(l.prefix)) {
			return nil, fmt.Errorf("is not a pprof profile but %s", l.what)
		}
	}
	p, err := pprof.ParseUncompressed(data)
	if err == nil {
		err = p.CheckValid()
	}
	if err != nil {
		return nil, fmt.Errorf("is not a pprof profile, or is truncated: %w", err)
	}
	if len(p.Sample) > 0 && len(p.Function) == 0 {
		return nil, errors.New("has no function names; add them with go tool pprof -proto BINARY PROFILE")
	}
	return p, nil
}

// columns gives each metric's index among a sample's values, or -1.
type columns [metrics]int

func columnsOf(p *pprof.Profile) (columns, error) {
	var types []string
	for _, t := range p.SampleType {
		types = append(types, t.Type)
	}
	c := columns{
		CPUTime: slices.Index(types, "cpu"),
		Objects: slices.Index(types, "alloc_objects"),
		Bytes:   slices.Index(types, "alloc_space"),
	}
	if slices.Max(c[:]) < 0 { // go build takes a count of samples for CPU time too
		c[CPUTime] = slices.IndexFunc(p.SampleType, func(t *pprof.ValueType) bool { return t.Type == "samples" && t.Unit == "count" })
	}
	if slices.Max(c[:]) < 0 && len(p.Sample)+len(types) > 0 {
		return c, fmt.Errorf("is not a CPU, heap or allocs profile: it counts %q", types)
	}
	return c, nil
}

// values ignores negative amounts, which a difference of two profiles has.
func (c columns) values(s *pprof.Sample) (v values) {
	for m, i := range c {
		if i >= 0 {
			v[m] = float64(max(s.Value[i], 0))
		}
	}
	return v
}
