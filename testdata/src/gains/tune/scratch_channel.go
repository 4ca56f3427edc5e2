package tune

func Answer() int {
	answer := make(chan int, 1)
	go func() { answer <- rounds }()
	return <-answer
}
