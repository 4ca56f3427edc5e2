package dep

type (
	Op     int // another build gives it a method
	Plain  int
	Device struct{}
	Handle Word
	Info   struct {
		Size Word
		Name string
	}
)

const (
	Limit = 2 * bits
	Two   = 2
)
