package tune

type frame struct{ data []byte }

//go:noinline
func parseFrame(b []byte, n int) (f frame) {
	f.data = make([]byte, n)
	copy(f.data, b)
	return f
}

func NoCopy() []byte { return parseFrame(input, 40).data }
