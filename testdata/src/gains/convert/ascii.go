package convert

var operator = '+'

//go:noinline
func Operator() string { return string(operator) }
