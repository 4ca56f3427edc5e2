package finding

// A Remedy says how to get a cost back. The zero value says that there is no way.
//
// A remedy is possible at this very site. Followed to the letter it is as safe as a fix, or its
// text states the condition under which it is.
type Remedy struct {
	Text    string // "declare it before the loop"
	Proven  bool   // it needs no condition, and removes the cost
	Clarity Clarity

	// Presizes is set if Text asks for more room at the start, which cannot save a first allocation.
	// Where a benchmark measures no other, Otherwise takes its place, or else nothing is reported.
	Presizes  bool
	Otherwise string
}

// Clarity compares the remedied code with the original.
type Clarity uint8

const (
	Longer  Clarity = iota // more code, but of a kind that reviewers expect in a loop
	AsClear                // it reads no worse
	Obscure                // it trades clarity for speed, which takes evidence of heat
)

// Proven returns a remedy that is possible here and removes the cost.
func Proven(text string, clarity Clarity) Remedy {
	return Remedy{Text: text, Proven: true, Clarity: clarity}
}

// Conditional returns a remedy that is right only under a condition, which text states.
func Conditional(text string) Remedy { return Remedy{Text: text} }
