package hoist

import (
	"bufio"
	"compress/gzip"
	"io"
)

func scratch(rows [][]int) (n int) {
	for _, row := range rows {
		seen := make([]bool, 1<<17) // want `seen \(131072 B\) is allocated on every iteration because it is scratch space that is made afresh; make it once for the loop, and clear it each time \(hoist/buffer\)`
		for _, x := range row {
			if !seen[x] {
				seen[x] = true
				n++
			}
		}
	}
	return n
}

func pump(w io.Writer, r io.Reader) {
	buf := make([]byte, 32<<10) // want `take it from a sync.Pool`
	n, _ := r.Read(buf)
	w.Write(buf[:n])
}

func pack(w io.Writer, data []byte) error {
	z := gzip.NewWriter(w) // want `call its Reset method`
	z.Write(data)
	return z.Close()
}

func needed(r io.Reader, out chan []byte) (n int) {
	for range 100 {
		kept := make([]byte, 4096)
		r.Read(kept)
		out <- kept
		onStack := make([]byte, 4096)
		n += int(onStack[n])
	}
	return n
}

func wrap(w io.Writer) io.WriteCloser {
	z := gzip.NewWriter(w)
	return z
}

func firstLine(r io.Reader) (string, error) {
	lines := bufio.NewReader(r) // want `bufio.NewReader allocates a new buffer`
	return lines.ReadString('\n')
}

func captured(rows []int, seq func(func(int) bool)) (n int) {
	for range rows {
		seen := make([]bool, 1<<17) // want `hoist/buffer`
		for x := range seq {
			seen[x] = true
		}
		n += len(seen)
	}
	return n
}

type queue struct{ items [][]byte }

func (q *queue) Write(p []byte) (int, error) { q.items = append(q.items, p); return len(p), nil }

func keptByWrite(q *queue, n int) {
	for range 3 {
		buf := make([]byte, n)
		q.Write(buf)
	}
}

func sparse(rows [][]int) (n int) {
	for _, row := range rows {
		seen := make([]bool, 64<<20) // want `clear it each time, unless it is megabytes long and mostly unused`
		for _, x := range row {
			seen[x] = true
		}
		n += len(seen)
	}
	return n
}
