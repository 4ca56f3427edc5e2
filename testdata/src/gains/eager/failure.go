package eager

import (
	"errors"
	"fmt"
)

var ID = 4711

func Validate() error { return validate(ID) }

func validate(id int) error {
	where := fmt.Sprintf("user %d", id)
	if id < 0 {
		return errors.New(where)
	}
	return nil
}
