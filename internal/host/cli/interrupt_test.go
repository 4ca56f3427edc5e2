package cli

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestInterruptAbandonsWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := new(command)
		ctx, interrupt := context.WithCancel(t.Context())
		stuck := make(chan struct{})
		defer close(stuck)
		err := c.abandonable(ctx, func(ctx context.Context) error {
			interrupt()
			<-stuck
			return c.writeFiles(ctx, func() error {
				t.Error("abandoned work wrote files")
				return nil
			})
		})
		if !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	})
}

func TestInterruptWaitsForWriting(t *testing.T) {
	c := new(command)
	ctx, interrupt := context.WithCancel(t.Context())
	written := false
	_ = c.abandonable(ctx, func(ctx context.Context) error {
		return c.writeFiles(ctx, func() error {
			interrupt()
			time.Sleep(2 * tidyTime) // synctest's clock stands still while a mutex is awaited
			written = true
			return nil
		})
	})
	if !written {
		t.Error("the run ended while files were being written")
	}
}
