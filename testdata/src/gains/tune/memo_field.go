package tune

import "reflect"

type base struct{ ID int }

type derived struct{ base }

var record = reflect.ValueOf(derived{base{7}})

func FieldByName() int64 {
	return record.FieldByName("ID").Int()
}
