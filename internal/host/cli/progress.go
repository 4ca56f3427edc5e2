package cli

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"time"
)

const (
	progressDelay    = time.Second // a shorter run shows nothing
	progressInterval = 100 * time.Millisecond
)

// A progress is one line on a terminal that counts packages, and is gone when the run ends.
type progress struct {
	text     atomic.Pointer[string]
	quit     context.CancelFunc
	finished chan struct{}
}

func startProgress(ctx context.Context, terminal io.Writer) *progress {
	ctx, quit := context.WithCancel(ctx)
	p := &progress{quit: quit, finished: make(chan struct{})}
	p.text.Store(new("perflint: listing packages"))
	go p.draw(ctx, terminal)
	return p
}

func (p *progress) update(done, total int) {
	p.text.Store(new(fmt.Sprintf("perflint: %d of %d packages", done, total)))
}

// stop returns once the line is erased.
func (p *progress) stop() {
	p.quit()
	<-p.finished
}

// draw overwrites with spaces, which also works on terminals that know no escape sequences.
func (p *progress) draw(ctx context.Context, terminal io.Writer) {
	defer close(p.finished)
	width := 0
	for wait := progressDelay; ; wait = progressInterval {
		select {
		case <-time.After(wait):
			text := *p.text.Load()
			width = max(width, len(text))
			fmt.Fprintf(terminal, "\r%-*s", width, text)
		case <-ctx.Done():
			if width > 0 {
				fmt.Fprintf(terminal, "\r%s\r", strings.Repeat(" ", width))
			}
			return
		}
	}
}
