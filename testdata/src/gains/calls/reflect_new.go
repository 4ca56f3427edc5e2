package calls

import "reflect"

var totals = reflect.ValueOf(map[int]int{})

func Elements() int {
	for i := range int64(10) {
		total := reflect.New(totals.Type().Elem()).Elem()
		total.SetInt(i)
		totals.SetMapIndex(someCode, total)
	}
	return totals.Len()
}
