package tune

import "math/big"

var amount = big.NewInt(1234567890)

func CalledAgain() int {
	n := amount
	keptText = n.String()
	return len(n.String())
}
