package copies

import "os"

type Grid struct{ Cells [512]int32 }

var primes = [128]int32{2, 3, 5}

func field(g *Grid) (n int32) {
	for _, c := range g.Cells { // want `g.Cells \(2048 B\) is copied on every call because range takes a snapshot of an array; range over &g.Cells \(copies/array\)`
		n += c
	}
	return n
}

func dereferenced(p *[512]int32) (n int32) {
	for _, c := range *p { // want `range over p `
		n += c
	}
	return n
}

func neverWritten(visit func(int32)) {
	for _, p := range primes { // want `copies/array`
		visit(p)
	}
}

func currentWritten(g *Grid) {
	for i, c := range g.Cells {
		g.Cells[i] = 2 * c
	}
}

func unproven(g *Grid) {
	for _, c := range g.Cells {
		os.Exit(int(c))
	}
}

func (g *Grid) reset() { g.Cells = [512]int32{} }

func snapshot(g, other *Grid, view []int32) (n int32) {
	for i, c := range g.Cells {
		g.Cells[(i+1)%512] = c
	}
	for i, c := range g.Cells {
		other.Cells[511-i] = c
	}
	for _, c := range g.Cells {
		view[0] = c
	}
	for _, c := range g.Cells {
		g.reset()
		n += c
	}
	for i, c := range g.Cells {
		i++
		g.Cells[i%512] = c
	}
	for _, g.Cells[1] = range g.Cells {
	}
	return n
}

func cells() (a [512]int32) { return a }

func noCopyToSave(g *Grid, m map[int][512]int32) (n int32) {
	for i := range g.Cells {
		n += int32(i)
	}
	for _, c := range cells() {
		n += c
	}
	for _, c := range m[0] {
		n += c
	}
	return n
}
