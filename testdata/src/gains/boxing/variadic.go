package boxing

func LevelOff() int {
	for i := range rounds {
		logger.Debug("step", "offset", i+1000)
	}
	return rounds
}
