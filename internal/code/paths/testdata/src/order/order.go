package order

import "os"

func a() error { return pending }
func b() bool  { return flag }

var (
	flag    bool
	pending error
)

func straight() { // want `\[dominates ends follows reaches\]`
	a()
	b()
}

func optional() { // want `\[dominates ends reaches\]`
	a()
	_ = flag && b()
}

func branch() { // want `\[follows reaches\]`
	if flag {
		a()
	}
	b()
}

func exit() { // want `\[ends\]`
	if flag {
		a()
		os.Exit(1)
	}
	b()
}

func filter(n int) { // want `\[dominates jumps=1 least=1 reaches skips\]`
	for range n {
		a()
		if n++; flag {
			continue
		}
		n++
		b()
	}
}

func bothArms(n int) { // want `\[jumps=1 least=1 leaves reaches\]`
	for range n {
		b()
		switch n {
		case 0:
			n++
			break
		case 1:
			os.Exit(1)
		default:
			n++
			n++
			a()
		}
	}
}

func inner(n int) { // want `\[jumps=2 least=0 leaves skips\]`
outer:
	for range n {
		for range n {
			if flag {
				a()
				break outer
			}
			if n > 1 {
				continue outer
			}
			break
		}
		_ = func() { return }
		b()
	}
}

func checked() { // want `\[dominates propagates reaches\]`
	_ = func() error {
		if err := a(); err != nil {
			return err
		}
		b()
		return nil
	}
}

func dropped() { // want `\[dominates reaches\]`
	_ = func() error {
		if err := a(); err != nil {
			return nil
		}
		b()
		return nil
	}
}
