package calls

import "time"

var messages = make(chan int, 10)

func TenMessages() (sum int) {
	for i := range 10 {
		messages <- i
	}
	for {
		select {
		case n := <-messages:
			if sum += n; n == 9 {
				return sum
			}
		case <-time.After(time.Minute):
			return 0
		}
	}
}
