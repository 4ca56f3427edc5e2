package eager

var Dir, Base = "/usr/local/share/examples", "configuration.toml"

func PathLength() int { return len(Dir + "/" + Base) }
