package marked

func is(string) {}

func Hot() { is("hot (marked hot in the settings)") }

func Cold(n int) {
	for range n {
		is("cold mark loop")
	}
}

func Other() { is("warm") }
