package helpers

import (
	"fmt"
	"testing"
)

func Equal(*testing.T) {}
func Less(*testing.T)  {}
func Empty(*testing.T) {}

func Label(id int) string { return fmt.Sprintf("case%d", id) }
