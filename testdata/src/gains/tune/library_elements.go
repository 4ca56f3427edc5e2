package tune

import "reflect"

var numbers any = []float64{1.5, 2.5, 3.5, 4.5}

//go:noinline
func toFloat(v any) float64 { return v.(float64) }

func KnownSlice() (sum float64) {
	v := reflect.ValueOf(numbers)
	for i := range v.Len() {
		sum += toFloat(v.Index(i).Interface())
	}
	return sum
}
