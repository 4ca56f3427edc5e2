package tune

type mount struct{ root string }

var static = &mount{line}

//go:noinline
func (m *mount) announce() { keptText = m.root + "/" }

func OfFields() string {
	static.announce()
	return keptText
}
