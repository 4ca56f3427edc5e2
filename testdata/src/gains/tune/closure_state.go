package tune

type stepper struct{ left int }

type step func() step

func (s *stepper) even() step {
	if s.left--; s.left <= 0 {
		return nil
	}
	return s.odd
}

func (s *stepper) odd() step { return s.even }

func States() int {
	s := &stepper{left: len(words)}
	for next := step(s.even); next != nil; {
		next = next()
	}
	return s.left
}
