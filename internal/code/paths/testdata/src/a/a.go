package a

import (
	"context"
	"dep"
	"errors"
	"fmt"
	"io"
	"iter"
	"log"
	"log/slog"
	"os"
	"sync"
)

func is(string) bool { return flag }
func try() error     { return pending }
func count(bool) int { return 0 }

var (
	flag    bool
	pending error
	ErrFoo  = errors.New("foo")
	table   map[string]int
	once    sync.Once
)

type parser struct {
	err   error
	errs  []error
	cache map[int]int
	next  *parser
}

func (p *parser) errorf(string) {}
func (p *parser) note(s string) { p.err = errors.New(s) }
func (p *parser) setErr(error)  {}

func (p *parser) Error() string { is("cold"); return "" }

func exits(n int) {
	if is("always") {
		is("exits")
		panic(n)
	}
	switch n {
	case 1:
		log.Fatal(is("exits"))
	case 2:
		is("exits")
		os.Exit(2)
	case 3:
		is("exits")
		dep.Die("")
	}
	is("always")
}

func alwaysPanics()      { is("exits"); panic(0) }
func buildsError() error { is("fails"); return ErrFoo }

func failures(ctx context.Context, n int) (int, error) {
	err := try()
	if err != nil && is("") {
		is("cold")
	}
	switch n {
	case 0:
		return 0, fmt.Errorf("%t", is("fails"))
	case 1:
		is("fails")
		return n, &dep.Error{}
	case 2:
		is("fails")
		return n, ErrFoo
	case 3:
		is("fails")
		return n, dep.Bad(n)
	case 4:
		is("cold")
		return n, dep.Wrap(ErrFoo)
	case 5:
		is("")
		return 0, err
	case 6:
		is("")
		return n, ctx.Err()
	case 7:
		is("fails")
		err := buildsError()
		return n, err
	}
	is("")
	return n, dep.Wrap(err)
}

func successes(n int) (int, error) {
	err := try()
	switch {
	case err == io.EOF:
		is("")
	case n == 1:
		is("")
		return n, err
	case n == 2:
		is("")
		return successes(n - 1)
	case n == 3:
		is("")
		return 0, io.EOF
	case err != nil || n == 4:
		is("")
	}
	if err != nil {
		if errors.Is(err, io.EOF) {
			is("cold")
			return n, nil
		}
		is("cold")
	}
	return n, nil
}

func switchesOnError() {
	switch try() {
	case nil:
		is("always")
	case io.EOF:
		is("cold")
	default:
		is("cold")
	}
	if try() == nil {
		is("always")
	} else {
		is("cold")
	}
}

func afterSuccess() error {
	err := try()
	if err == nil {
		return nil
	}
	is("fails")
	return err
}

func fallback() int {
	if try() == nil {
		return 0
	}
	is("")
	return 1
}

func named() (err error) {
	if flag {
		return
	}
	is("fails")
	err = ErrFoo
	return
}

func (p *parser) notes(n int) {
	if n == 0 {
		is("cold")
		p.err = ErrFoo
		return
	}
	if n == 1 {
		p.errs = append(p.errs, fmt.Errorf("%t", is("cold")))
	}
	if n == 2 {
		is("")
		p.errorf("")
	}
	if n == 4 {
		is("cold")
		p.note("")
	}
	if n == 3 {
		is("")
		p.setErr(try())
	}
	is("always")
	p.err = ErrFoo // as Close does
}

func (p *parser) lazy() {
	once.Do(func() { is("cold") })
	dep.First(func() { is("cold") })
	_ = sync.OnceValue(func() bool { return is("cold") })
	if p.cache == nil {
		p.cache = make(map[int]int, count(is("cold")))
	}
	if p.next == nil {
		is("")
		p.next = new(parser)
	}
	if table != nil {
		return
	}
	is("cold")
	table = map[string]int{}
}

func debugs(ctx context.Context, logger *slog.Logger, verbose bool, feature interface{ Enabled() bool }) {
	if logger.Enabled(ctx, slog.LevelDebug) {
		is("cold")
	}
	debugging := logger.Enabled(ctx, slog.LevelDebug)
	if debugging {
		is("cold")
	}
	if feature.Enabled() {
		is("")
	}
	if !verbose {
		return
	}
	is("")
}

func recovers() {
	defer func() {
		is("always")
		if r := recover(); r != nil {
			is("cold")
		}
	}()
	defer func() {
		r := recover()
		if r == nil {
			return
		}
		is("cold")
	}()
	go func() { is("each") }()
}

func loops(n int, seq iter.Seq[int]) {
	for i := count(is("always")); is("always loop"); i += count(is("each loop")) {
		for range count(is("each loop")) {
			is("each loop loop")
			if flag {
				is("loop")
				break
			}
		}
		_ = func() { is("each loop"); return }
		if flag {
			is("exits")
			panic(i)
		}
	}
	is("always")
	for range n {
		is("")
		break
	}
outer:
	for range seq {
		for range n {
			switch {
			case flag:
				is("loop loop")
				break
			case n == 1:
				is("loop")
				continue outer
			case n == 2:
				is("")
				break outer
			}
		}
	}
	is("always")
	for range n {
		if flag {
			is("")
			return
		}
	}
	is("")
}

func gotos(n int) {
	if flag {
		goto middle
	}
again:
	is("loop")
middle:
	if n--; n > 0 {
		goto again
	}
	is("always")
}

func gotoFailure() error {
	if flag {
		is("fails")
		goto fail
	}
	is("always")
	return nil
fail:
	return ErrFoo
}

func serves() error {
	for {
		is("always loop")
		if err := try(); err != nil {
			return err
		}
	}
}

func worksThenExits(n int) {
	for range n {
		is("each loop")
	}
	os.Exit(0)
}

func runs(n int) error {
	go try()
	is("always")
	return ErrFoo
}

func usage(n int) {
	for range n {
		is("each loop")
	}
	os.Exit(2)
}

func command(n int) error {
	if flag {
		is("exits")
		usage(n)
	}
	if flag {
		is("fails")
		return runs(n)
	}
	return nil
}

func coldLoop(n int) {
	if flag {
		for range n {
			is("exits loop")
		}
		panic(n)
	}
}

func counts(names []string, events chan int) {
	for range 3 {
		is("each 3")
	}
	for i := 8; i > 0; i-- {
		is("each 8")
	}
	for i := 0; i <= 8; i += 2 {
		is("each 5")
	}
	for i := 0; i < 8; i++ {
		is("each loop")
		i++
	}
	for range []int{1, 2} {
		is("each 2")
	}
	for range []int{9: 1} {
		is("each loop")
	}
	for range names {
		is("each loop")
		if flag {
			continue
		}
		is("loop")
	}
	for {
		select {
		case <-events:
			is("loop")
		default:
			is("loop")
		}
		select {
		case <-events:
		}
		is("always loop")
	}
}

var cleared = errors.New("until reset")

func reset() { cleared = nil }

func mayBeCleared() error {
	if flag {
		is("")
		return cleared
	}
	if err := try(); err != nil {
		is("cold")
		err = try()
		return err
	}
	return nil
}

func deferredClears() (err error) {
	defer func() { err = nil }()
	if flag {
		is("cold")
		return ErrFoo
	}
	return nil
}

func recovered() {
	defer func() { recover() }()
	if flag {
		is("cold")
		panic(0)
	}
}

func cancelled(ctx context.Context) {
	select {
	case <-ctx.Done():
		is("cold")
	default:
	}
}
