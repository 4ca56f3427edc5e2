package main

import (
	"fmt"
	"slices"
)

func inserted(list []string, s string) []string {
	return slices.Insert(list, 0, fmt.Sprintf("%s", s)) // want `unless the result must be a copy`
}

func asFormat(s string) error {
	return fmt.Errorf(fmt.Sprintf("%s", s)) // want `unless the result must be a copy`
}
