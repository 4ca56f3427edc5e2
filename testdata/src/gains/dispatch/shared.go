package dispatch

type source interface{ At(int) int }

type ramp struct{ step int }

func (r *ramp) At(i int) int { return i * r.step }

var (
	pixels source = &ramp{3}
	width         = 1000
)
