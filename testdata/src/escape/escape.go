package escape

import (
	"io"
	"iter"

	"example.com/lib"
)

type index interface {
	Get(*key) int
	Add(*key)
	Put([]int)
}

type key struct{ a, b int }

func (k *key) sum() int { return k.a + k.b }

var (
	hook  func(func() int)
	kept  func() int
	total int
)

func Closures(n int, k *key, seq iter.Seq[int]) {
	for i := range n {
		count := i
		hook(func() int { count++; return count + n }) // want `^the closure over count and n is allocated on the heap together with count on every iteration because it is passed to hook; .* \(escape/closure\)$`
		hook(k.sum)                                    // want `the method value k.sum is allocated`
		hook(func() int { return total })
		kept = lib.Adder(i) // want `the closure that lib.Adder returns .* because it is stored in the package variable kept`
		total += lib.Adder(i)()
		for x := range seq {
			total += x
		}
		defer k.sum() // want `binds the call's arguments .* because it is deferred in a loop; move the body`
		go func() { total += i }()
	}
}

func LocalConstructor(n int) {
	adder := func(k int) func() int { return func() int { return k + 1 } }
	for i := range n {
		kept = adder(i) // want `^the closure over k that adder returns is allocated on the heap on every iteration because it is stored in`
	}
}

func Calls(w io.Writer, n int, p *key) {
	for i := range n {
		lib.Send(w, byte(i)) // want `^lib.Send allocates the variable buf on every iteration; .* \(escape/call\)$`
		lib.SendIfOdd(w, byte(i))
		total += *lib.New(i)
		lib.Publish(i) // want `lib.Publish allocates a box for v`
		lib.Publish(p)
	}
}

func Literals(x index, r io.Reader, n int) {
	for i := range n {
		total += x.Get(&key{i, i})      // want `^&key{...} is allocated on the heap on every iteration because it is passed to index.Get; .* \(escape/literal\)$`
		x.Put([]int{i})                 // want `escape/literal`
		io.ReadFull(r, make([]byte, 4)) // want `passed to io.ReadFull`
		x.Add(&key{i, i})
	}
}

func LoopVariables(keys []key) (all []*key, found *key) {
	for _, k := range keys { // want `k \(16 B\) moves to the heap on every iteration because it is stored in a slice by append; point to the element`
		all = append(all, &k)
	}
	// The compiler gives all iterations one k, since only a return takes its address.
	for _, k := range keys {
		if k.a == 0 {
			return all, &k
		}
	}
	return all, nil
}

func Dead(n int) {
	const debug = false
	for i := range n {
		if debug {
			hook(func() int { return i })
		}
	}
}

func Warm(n int) {
	hook(func() int { return n })
}

//perflint:hot
func Vouched(n int, seq iter.Seq[int]) {
	for x := range seq { // want `the body of the loop over seq is allocated`
		total += x
	}
	kept = func() int { return n } // want `marked //perflint:hot`
}
