package finding

import "fmt"

// An Amount is a size as far as the source shows it: Fixed + Scale*n, where n stands for any length or
// variable. The zero value says nothing.
type Amount struct {
	Fixed, Scale int64
	Opaque       bool // it is computed in some other way
}

// IsConstant reports whether a is known and does not vary.
func (a Amount) IsConstant() bool { return a.Fixed > 0 && a.Scale == 0 && !a.Opaque }

// Plus returns a + b.
func (a Amount) Plus(b Amount) Amount {
	if a.Opaque || b.Opaque {
		return Amount{Opaque: true}
	}
	return Amount{Fixed: a.Fixed + b.Fixed, Scale: a.Scale + b.Scale}
}

// Times returns a * k.
func (a Amount) Times(k int64) Amount { return Amount{a.Fixed * k, a.Scale * k, a.Opaque} }

// String returns "64", "2n+8" or "?". Baselines hold it.
func (a Amount) String() string {
	switch {
	case a.Opaque:
		return "?"
	case a.Scale == 0:
		return fmt.Sprint(a.Fixed)
	}
	return fmt.Sprintf("%dn%+d", a.Scale, a.Fixed)
}

// ParseAmount is the inverse of String. Other text gives the zero value.
func ParseAmount(text string) Amount {
	var a, b int64
	switch n, _ := fmt.Sscanf(text, "%dn%d", &a, &b); n {
	case 1:
		return Amount{Fixed: a}
	case 2:
		return Amount{Fixed: b, Scale: a}
	}
	return Amount{Opaque: text == "?"}
}
