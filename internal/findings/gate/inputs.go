package gate

import (
	"crypto/sha256"
	"strconv"
)

// Inputs returns all that the verdicts on a package depend on, but for its source and findings, so
// that a host can cache them. It fails if a profile is among that, or if there is no heat file to make
// caching worth while.
func (g *Gate) Inputs(pkgPath string) (inputs []byte, ok bool) {
	if g.settings.HeatFile == "" || len(g.settings.Profiles)+len(g.settings.PGO) > 0 {
		return nil, false
	}
	inputs = append(inputs, g.digest()...)
	for _, e := range g.accepted.Of(pkgPath) {
		for _, field := range [...]string{e.Func, string(e.Rule), e.Heat.String(), e.Subject} {
			inputs = append(append(inputs, field...), '\n')
		}
	}
	return inputs, true
}

// sharedDigest covers the inputs that all packages have in common.
func (g *Gate) sharedDigest() []byte {
	sum := sha256.Sum256(append([]byte(strconv.Quote(g.settings.GateKey())), g.profiles.recorded.Format()...))
	return sum[:]
}
