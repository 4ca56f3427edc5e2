package tune

import "reflect"

var someNumber, wide = reflect.ValueOf(int32(rounds)), reflect.TypeFor[int64]()

func Unconverted() int64 { return someNumber.Convert(wide).Int() }
