package main

import (
	"os"
	"runtime"
	"runtime/pprof"

	lib "example.com/app/lib.v2"
)

var made func()

func main() {
	runtime.MemProfileRate = 1
	made = lib.Maker(1)
	for i := range 1000 {
		work()
		made()
		lib.Run(i)
	}
	runtime.GC()
	runtime.MemProfileRate = 0
	pprof.Lookup("allocs").WriteTo(os.Stdout, 0)
}
