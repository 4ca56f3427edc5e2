package tune

func newMatch() *match { return &match{groups: words} }

func Dropped() string {
	m := newMatch()
	unknown.Fill(m)
	return m.name
}
