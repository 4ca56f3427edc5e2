package app

import (
	"math"
	"os"
	"syscall"
	"time"

	"example.org/dep"
)

type (
	op   int
	list []list
	pair struct{ op *op }
)

var changed, kept = 1, 1

func ask(any) {}

func _(w width, s single, o op, l list, info dep.Info, st *syscall.Stat_t) {
	ask(w)         // want "varies"
	ask(size())    // want "varies"
	ask(o)         // want "varies"
	ask(pair{})    // want "varies"
	ask(st.Nlink)  // want "varies"
	ask(info.Size) // want "varies"
	ask(int(o))
	ask(s)
	ask(l)
	ask(info.Name)

	ask(dep.Op(1))         // want "varies"
	ask(dep.Handle(1))     // want "varies"
	ask(dep.Limit)         // want "varies"
	ask(math.MaxInt)       // want "varies"
	ask(os.PathSeparator)  // want "varies"
	ask(dep.Device{}.Fd()) // want "varies"
	ask(dep.Plain(dep.Two))
	ask(math.MaxInt32 * time.Second)

	links, fixed := st.Nlink, int(st.Nlink)
	const half = dep.Limit / 2
	ask(links) // want "varies"
	ask(half)  // want "varies"
	ask(fixed)

	ask(changed) // want "changes"
	ask(kept)
}

type process struct {
	*platform
	pid int
}

func _(p process) {
	id := p.id
	ask(p.id + p.id) // want "varies"
	ask(id)          // want "varies"
	ask(p.pid)
}
