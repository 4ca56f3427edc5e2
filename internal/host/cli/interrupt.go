package cli

import (
	"context"
	"time"
)

// tidyTime lets interrupted work end its child processes and remove its temporary files.
const tidyTime = 250 * time.Millisecond

// abandonable runs work, but does not wait for it once ctx is done: an analyzer, a profile's parser
// or a blocked pipe cannot be cancelled. The process must end soon after.
func (c *command) abandonable(ctx context.Context, work func(context.Context) error) error {
	done := make(chan error, 1)
	go func() { done <- work(ctx) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return err
	case <-time.After(tidyTime):
	}
	c.writing.Lock()
	defer c.writing.Unlock()
	return ctx.Err()
}

// writeFiles runs write to its end, or not at all if an interrupt came first.
func (c *command) writeFiles(ctx context.Context, write func() error) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	return write()
}
