package tune

func OutParameter() string {
	var m match
	unknown.Fill(&m)
	return m.name
}
