package tune

import "math/big"

func BigWord() int64 {
	n := big.NewInt(int64(rounds))
	kept = n
	return n.Int64()
}
