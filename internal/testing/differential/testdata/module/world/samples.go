package world

import (
	"bufio"
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A Sample makes equal inputs.
type Sample struct {
	Name   string
	Larger func() *Sample // for a huge sample, one that shows whether a reservation has a bound
	input  Input
}

var (
	typical = strings.Fields("GET alpha=1 beta Gamma=22 end 2024-05-06 <b> delta beta x=y=z epsilon zeta")
	long    = strings.Repeat("Long", 2560)
	rare    = []string{"", " ſ\u212a ", "\xff\xc3", "日本語のテキストは三十二バイトより長い", "\"\n\x00", "=", "İ", ""}
)

var Samples = []Sample{
	sample("typical", typical, 12, 0),
	sample("one word", typical[:1], 1, 0),
	sample("two words", typical[:2], 2, 0),
	sample("three words", typical[:3], 3, 0),
	{Name: "nil"},
	sample("empty", []string{}, 0, 0),
	sample("rare", rare, -3, 0),
	sample("blank words and a number that is boxed for free", []string{"", ""}, 200, 0),
	sample("one long word among blanks", []string{"", long, ""}, 100, 0),
	sample("a few long words", []string{long, long[1:], "end"}, 255, 0),
	sample("just past the room on the stack", numbered(140), 513, 0),
	sample("just past a bounded reservation", numbered(520), 520, 0),
	sample("typical that fails midway", typical, 300, 3),
	hugeSample("huge", numbered, 0),
	hugeSample("huge with three values", func(n int) []string { return slices.Repeat(typical[:3], n/3) }, 0),
	hugeSample("huge that fails at once", numbered, 1),
}

// Sweep returns samples on both sides of the lengths at which slices and buffers grow.
func Sweep() (all []Sample) {
	for _, width := range []int{0, 3, 13, 70, 900} {
		for n := 1; n*max(width, 10) < 20_000; n += 1 + n/8 {
			words := numbered(n)
			for i := range words {
				words[i] = (words[i] + strings.Repeat("é", width))[:width+i%2]
			}
			all = append(all, sample(fmt.Sprintf("%d words of about %d bytes", n, width), words, n, 0))
		}
	}
	return all
}

// Fails reports whether a program that counts its steps finds a fault in the sample.
func (s *Sample) Fails() bool { return s.input.Left > 0 }

func hugeSample(name string, words func(n int) []string, left int) Sample {
	const n, larger = 1000, 100_000
	s := sample(name, words(n), n, left)
	s.Larger = sync.OnceValue(func() *Sample { return new(sample(name, words(larger), larger, left)) })
	return s
}

func numbered(n int) (words []string) {
	for i := range n {
		words = append(words, "w"+strconv.Itoa(i))
	}
	return words
}

func sample(name string, words []string, n, left int) Sample {
	in := Input{Text: strings.Join(words, ", "), N: n, Words: words, Ints: []int{}, Counts: map[string]int{}, Bad: left == 1, Left: left}
	in.Bytes = []byte(in.Text)
	for i, w := range words {
		if len(w) > len(in.Name) {
			in.Name = w
		}
		if _, ok := in.Counts[w]; !ok {
			in.Counts[w] = (i*7919 + n) % 10007
		}
		in.Ints = append(in.Ints, in.Counts[w])
		in.Grid[i%len(in.Grid)] = int64(i)
		if i < 40 {
			in.Records = append(in.Records, Record{i * 5 % 7, w, [32]int64{1: int64(i)}})
		}
	}
	in.Stat.Links, in.Stat.Size = 300, -300
	return Sample{Name: name, input: in}
}

// New returns an input that shares nothing that a program may change.
func (s *Sample) New() *Input {
	in := s.input
	in.Bytes, in.Wire, in.Counts = slices.Clone(in.Bytes), []byte(in.Name), maps.Clone(in.Counts)
	in.Ints, in.Words, in.Records = slices.Clone(in.Ints), slices.Clone(in.Words), slices.Clone(in.Records)
	in.Buffer, in.Builder, in.Writer = new(bytes.Buffer), new(strings.Builder), &in.Log
	in.Buffered = bufio.NewWriterSize(&in.Log, 64)
	return &in
}

// Call calls f, and returns its results or its panic.
func Call(f Func, in *Input) (result any, err error, panicked any) {
	defer func() { panicked = recover() }()
	Current = in
	result, err = f(in, in.Text, in.Name, in.Bytes, in.N, len(in.Words)/2, in.Ints, in.Words, in.Counts, in.Records)
	return result, err, nil
}

// Try calls a program through an interface, which hides it from the order of initialization, and
// returns its panic.
func Try(p interface{ Func() Func }) string {
	_, _, panicked := Call(p.Func(), Samples[0].New())
	return fmt.Sprint(panicked)
}
