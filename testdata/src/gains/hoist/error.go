package hoist

import "errors"

var Failure error

func Reject() string {
	Failure = errors.New("rejected")
	return Failure.Error()
}
