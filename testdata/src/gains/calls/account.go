package calls

import "reflect"

type account struct {
	Name  string
	Codes []int
	Span  [2]int
}

var (
	someAccount = reflect.ValueOf(&account{Name: "savings"}).Elem()
	balances    = reflect.ValueOf(map[string]int{"a": 1, "b": 2, "c": 3, "d": 4, "e": 5, "f": 6})
	accountName = "current"
	someCode    = reflect.ValueOf(1000)
)
