package eager

import "time"

var tokens = make(chan int, 1)

func TokenReady() int {
	tokens <- 1
	timer := time.NewTimer(time.Second)
	defer timer.Stop()
	select {
	case token := <-tokens:
		return token
	case <-timer.C:
		return 0
	}
}
