package calls

import "context"

type (
	userKey  struct{}
	traceKey struct{}
)

var (
	caller, trace = new(1), new(2)
	current     context.Context
)

func TwoValues() any {
	ctx := context.WithValue(context.Background(), userKey{}, caller)
	current = context.WithValue(ctx, traceKey{}, trace)
	return current.Value(userKey{})
}
