package lsp

import (
	"bytes"
	"context"
	"io"
	"iter"
	"strconv"
	"strings"
	"sync"
	"time"

	"go.lsp.dev/jsonrpc2"
)

// A stream carries JSON-RPC messages as the bytes that were sent.
type stream interface {
	ReadFrame(context.Context) ([]byte, int64, error)
	WriteFrame(context.Context, []byte) (int64, error)
}

func newStream(in io.Reader, out io.Writer) stream {
	return jsonrpc2.NewHeaderStream(struct {
		io.ReadCloser
		io.Writer
	}{io.NopCloser(in), out}).(stream)
}

// A message is a frame with its envelope read.
type message struct {
	frame          []byte
	fault          error       // why the frame is not a message
	id             jsonrpc2.ID // invalid in a notification
	method         string      // empty in a response
	params, result []byte
}

func (m message) isCall() bool     { return m.method != "" && m.id.IsValid() }
func (m message) isResponse() bool { return m.method == "" && m.id.IsValid() }

// messages yields what arrives on s until it ends. An error is the last value.
func messages(s stream) iter.Seq2[message, error] {
	return func(yield func(message, error) bool) {
		for {
			frame, _, err := s.ReadFrame(context.Background())
			if err != nil {
				if err != io.EOF {
					yield(message{}, err)
				}
				return
			}
			if !yield(scan(bytes.Clone(frame)), nil) {
				return
			}
		}
	}
}

func scan(frame []byte) message {
	view, err := jsonrpc2.ScanMessageView(frame)
	m := message{frame: frame, fault: err, params: view.Params, result: view.Result}
	m.id, _ = view.ID.ID()
	m.method, _ = view.MethodString()
	return m
}

// An outbox writes to the editor in order and never makes a sender wait. An editor that does not
// read while it writes therefore cannot deadlock with us.
type outbox struct {
	mu     sync.Mutex
	queue  [][]byte
	calls  int
	closed bool
	wake   signal
	done   chan struct{}
}

func newOutbox(s stream) *outbox {
	o := &outbox{wake: newSignal(), done: make(chan struct{})}
	go o.drain(s)
	return o
}

func (o *outbox) drain(s stream) {
	defer close(o.done)
	for range o.wake {
		o.mu.Lock()
		queue, closed := o.queue, o.closed
		o.queue = nil
		o.mu.Unlock()
		for _, frame := range queue {
			s.WriteFrame(context.Background(), frame) // the reading side notices an editor that is gone
		}
		if closed {
			return
		}
	}
}

// close gives the editor a moment to take what is queued.
func (o *outbox) close() {
	o.mu.Lock()
	o.closed = true
	o.mu.Unlock()
	o.wake.raise()
	select {
	case <-o.done:
	case <-time.After(exitGrace):
	}
}

func (o *outbox) send(frame []byte) {
	o.mu.Lock()
	o.queue = append(o.queue, frame)
	o.mu.Unlock()
	o.wake.raise()
}

func (o *outbox) notify(method string, params any) {
	o.send(jsonrpc2.AppendNotification(nil, method, encode(params)))
}

func (o *outbox) reply(id jsonrpc2.ID, result any) {
	o.send(jsonrpc2.AppendResponse(nil, id, encode(result), nil))
}

func (o *outbox) fail(id jsonrpc2.ID, err error) {
	o.send(jsonrpc2.AppendResponse(nil, id, nil, err))
}

// ownIDPrefix keeps the ids of our requests apart from gopls's, which are numbers.
const ownIDPrefix = "perflint-"

// call sends a request whose response is of no interest.
func (o *outbox) call(method string, params fields) {
	o.mu.Lock()
	o.calls++
	id := jsonrpc2.NewStringID(ownIDPrefix + strconv.Itoa(o.calls))
	o.mu.Unlock()
	var data []byte
	if params != nil {
		data = encode(params)
	}
	o.send(jsonrpc2.AppendCall(nil, id, method, data))
}

func isOwnID(id jsonrpc2.ID) bool {
	text, _ := id.StringValue()
	return strings.HasPrefix(text, ownIDPrefix)
}

// A pending keeps a value for each request that is still to be answered.
type pending[T any] struct {
	mu     sync.Mutex
	values map[jsonrpc2.ID]T
}

func (p *pending[T]) put(id jsonrpc2.ID, value T) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.values == nil {
		p.values = map[jsonrpc2.ID]T{}
	}
	p.values[id] = value
}

func (p *pending[T]) take(id jsonrpc2.ID) (T, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	value, ok := p.values[id]
	delete(p.values, id)
	return value, ok
}

// A signal wakes a goroutine once for any number of raises.
type signal chan struct{}

func newSignal() signal { return make(signal, 1) }

func (s signal) raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}
