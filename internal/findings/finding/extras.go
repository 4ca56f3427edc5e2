package finding

// Extras are the findings that a default run cannot show. Checks record them only on request, and in
// a declaration with a directive.
type Extras struct {
	Tests     bool // in test code
	Generated bool // in generated files
	Notes     bool // on allocations
}

// AllExtras asks for every finding.
var AllExtras = Extras{true, true, true}

// Or returns what is in e or in other.
func (e Extras) Or(other Extras) Extras {
	return Extras{e.Tests || other.Tests, e.Generated || other.Generated, e.Notes || other.Notes}
}

// Includes reports whether e asks for all that other does.
func (e Extras) Includes(other Extras) bool { return e.Or(other) == e }
