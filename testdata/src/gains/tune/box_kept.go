package tune

type quotation struct{ text string }

var someQuotation = &quotation{line}

//go:noinline
func (q *quotation) value() any { return q.text }

func BoxInField() any { return someQuotation.value() }
