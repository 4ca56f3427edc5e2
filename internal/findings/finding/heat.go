package finding

// Heat is what is known of how often a site runs.
type Heat struct {
	Level    Level
	Cold     Coldness // why the level is Cold
	Evidence string   // why it is Hot: "hot in BenchmarkParse"

	Depth  int     // loops of its own function that repeat the site
	Caller Span    // if there is none, a loop that calls the function directly; or zero
	Work   float64 // estimated nanoseconds of an iteration of the innermost of those loops
	Branch bool    // some iterations, or outside loops some calls, skip the site

	InLiteral bool // a func literal holds the site
}

// InLoop reports whether a loop of its own function repeats the site.
func (h Heat) InLoop() bool { return h.Depth > 0 }

// FromLoop reports whether a loop calls the site's function directly.
func (h Heat) FromLoop() bool { return h.Caller.File != "" }

// YieldsToEvidence reports whether the site is hot if its function is. Its callers in the package
// need not be all that it has.
func (h Heat) YieldsToEvidence() bool { return h.Level == Warm || h.Cold == ColdCallers }

// A Level says how often code runs.
type Level uint8

const (
	Cold Level = iota
	Warm       // ordinary code, in a loop or not
	Hot        // by evidence: a profile, a heat file, a directive or a setting
)

func (l Level) String() string { return [...]string{Cold: "cold", Warm: "warm", Hot: "hot"}[l] }

// Coldness is a reason for code to be cold.
type Coldness uint8

const (
	NotCold     Coldness = iota
	RarePath             // it fails, or runs once
	Initialiser          // of the package
	TestCode
	Generated
	MarkedCold
	ColdCallers // only cold code calls its function
)
