//go:build other

package room

func (s *span) forked() (a, b []tag) { return append(s.tags, "a"), append(s.tags, "b") }
