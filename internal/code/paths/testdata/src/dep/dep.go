package dep

import (
	"os"
	"sync"
)

type Error struct{ Cause error }

func (e *Error) Error() string { return "dep" }

func Die(message string) { die(message) }
func die(message string) { panic(message) }

func Bad(code int) error { return &Error{} }

func Wrap(err error) error {
	if err == nil {
		return nil
	}
	return &Error{err}
}

func Load(name string) ([]byte, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return data, nil
}

var once sync.Once

func First(f func()) { once.Do(func() { f() }) }
