package finding

// Extras are the findings that a default run cannot show. Checks record them only on request, and in
// a declaration with a directive.
type Extras struct {
	Tests     bool // in test code
	Generated bool // in generated files
	Notes     bool // on allocations
	Rooms     bool // the fixes that lack a capacity

	// HotNotes are the notes that the guard compares: those on hot code and on all that it calls.
	// Others may come with them.
	HotNotes bool

	// OtherFiles are those of a package that a request does not name. Their findings come as Ignored,
	// for the guard to know all that the package has.
	OtherFiles bool
}

// AllExtras asks for every kind of finding. Rooms are of use only beside a profile or a setting.
var AllExtras = Extras{Tests: true, Generated: true, Notes: true}

// Or returns what is in e or in other.
func (e Extras) Or(other Extras) Extras {
	return Extras{
		e.Tests || other.Tests, e.Generated || other.Generated, e.Notes || other.Notes, e.Rooms || other.Rooms,
		e.HotNotes || other.HotNotes, e.OtherFiles || other.OtherFiles,
	}
}

// RecordsNotes reports whether checks must write notes. Any edit can make hot code call any function.
func (e Extras) RecordsNotes() bool { return e.Notes || e.HotNotes }

// Includes reports whether e asks for all that other does.
func (e Extras) Includes(other Extras) bool { return e.Or(other) == e }
