package hoist

func MapOf10() bool {
	keywords := map[string]bool{
		"break": true, "case": true, "chan": true, "const": true, "defer": true,
		"else": true, "for": true, "func": true, "go": true, "goto": true,
	}
	return keywords[word]
}

func SliceOf512B() int64 {
	powers := []int64{
		1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128,
		1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128,
	}
	return powers[len(word)]
}
