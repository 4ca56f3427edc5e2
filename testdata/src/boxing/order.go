package boxing

type slot string

var (
	slotsTaken = takeSlot()
	lastSlot   any
)

// As a constant it would no longer make slotsTaken wait.
var firstSlot = slot("first")

//go:noinline
func takeSlot() int {
	lastSlot = firstSlot // want `declare firstSlot as a constant, if no other variable's initializer has to wait for it`
	return 1
}
