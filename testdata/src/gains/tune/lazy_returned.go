package tune

type power struct{ base, exponent *match }

var lone = &match{}

type operand interface{ weight() int }

func (*power) weight() int { return 2 }
func (*match) weight() int { return 1 }

func OnlyAtTimes() int { return parsePower(line).weight() }

//go:noinline
func parsePower(text string) operand {
	p := &power{base: lone}
	if text == "" {
		p.exponent = lone
	}
	if p.exponent == nil {
		return p.base
	}
	return p
}
