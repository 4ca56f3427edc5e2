package prealloc

func FiveStrings() []string {
	var args []string
	args = append(args, "run")
	args = append(args, "-name", name)
	args = append(args, "-out", name)
	return args
}
