package world

type Stat struct {
	Links uint32
	Size  int32
}
