package escape

var onReset func()

// A copy that is only assigned would not compile.
func onlyAssigned(name string, reset bool) { // want `name \(16 B\) moves to the heap`
	if reset {
		onReset = func() { name = "" } // want `escape/closure`
	}
}
