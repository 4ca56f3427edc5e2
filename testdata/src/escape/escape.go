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
		count := i                                     // want `^count \(8 B\) moves to the heap .* captured by a closure that is passed to hook \(escape/variable\)$`
		hook(func() int { count++; return count + n }) // want `^the closure over count and n is allocated on the heap on every iteration because it is passed to hook; reuse one closure that reads count from outside the loop, if no callee keeps it \(escape/closure\)$`
		hook(k.sum)                                    // want `the method value k.sum is allocated .*; create it before the loop, if the loop usually gets here`
		hook(func() int { return total })
		kept = lib.Adder(i) // want `the closure that lib.Adder returns .* because it is stored in the package variable kept \(`
		total += lib.Adder(i)()
		for x := range seq { // want `the body of the loop over seq is allocated .* passed to seq \(`
			total += x
		}
		defer k.sum()              // want `binds the call's arguments .* because it is deferred in a loop; move the body`
		go func() { total += i }() // want `used by a go statement \(escape/closure\)$`
	}
}

func LocalConstructor(n int) {
	adder := func(k int) func() int { return func() int { return k + 1 } } // want `^the closure over k is allocated on the heap .*because it is stored in`
	for i := range n {
		kept = adder(i)
	}
}

func Calls(w io.Writer, n int, p *key) {
	for i := range n {
		lib.Send(w, byte(i)) // want `^lib.Send allocates the variable buf on every iteration \(escape/call\)$`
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
		x.Add(&key{i, i})               // want `index.Add; declare one before the loop and set it anew on each iteration, if no callee keeps it \(`
	}
}

func LoopVariables(keys []key) (all []*key, found *key) {
	for _, k := range keys { // want `k \(16 B\) moves to the heap on every iteration because it is stored in a slice by append; point into keys instead, if neither`
		all = append(all, &k)
	}
	// The compiler gives all iterations one k, since only a return takes its address.
	for _, k := range keys { // want `^k \(16 B\) moves to the heap on every call`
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

// The element cannot stand in for a copy that the loop changes.
func ChangedCopy(keys []key, byName map[string]key) (all []*key) {
	for _, k := range keys { // want `by append \(escape/variable\)$`
		k.a = 0
		all = append(all, &k)
	}
	for _, k := range byName { // want `by append \(escape/variable\)$`
		all = append(all, &k)
	}
	return all
}

// What a method is called says nothing of what it keeps.
func Names(x index, n int) {
	for i := range n {
		k := key{a: i} // want `passed to index.Get; declare one before the loop and set it anew on each iteration, if no callee keeps it \(`
		x.Get(&k)
	}
}

func OutsideLoops(n int) {
	hook(func() int { return n }) // want `passed to hook \(escape/closure\)$`
}

func Kept(n int) {
	for i := range n {
		kept = func() int { return i } // want `variable kept \(escape/closure\)$`
	}
}

func (k *key) Methods(x index, all []key) {
	hook(k.sum)       // want `; keep it in a field of key, if`
	x.Put([]int{k.a}) // want `; reuse a field of key, if no callee keeps it and calls never overlap`
	for range all {
		hook(all[k.a].sum) // want `passed to hook \(escape/closure\)$`
	}
}

func Returned(n int) func() int {
	return func() int { return n } // want `because it is returned, unless a caller inlines Returned and does not keep it \(`
}
