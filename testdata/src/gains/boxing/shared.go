package boxing

import (
	"log/slog"
	"sync"
)

type point struct{ x, y int }

var (
	rounds = 100
	pool   sync.Pool
	buffer = make([]byte, 64)
	logger = slog.New(slog.DiscardHandler)
)
