package driver

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"reflect"
	"sync"
)

// A codec encodes values of one pointer type, which must hold no interfaces.
//
// A gob stream describes its type and then carries values. Reading the description costs far more
// than a small value, so a codec keeps streams that are past it and exchanges bare values. These
// can be read only by a codec with the same preamble.
type codec struct {
	typ      reflect.Type
	preamble string
	streams  sync.Pool
}

type stream struct {
	buffer  bytes.Buffer
	encoder *gob.Encoder
	decoder *gob.Decoder
}

func newCodec(pointer reflect.Type) *codec {
	c := &codec{typ: pointer.Elem()}
	s, preamble := c.open()
	c.preamble = preamble
	c.streams.Put(s)
	c.streams.New = func() any {
		s, _ := c.open()
		return s
	}
	return c
}

func (c *codec) open() (s *stream, preamble string) {
	s = new(stream)
	s.encoder, s.decoder = gob.NewEncoder(&s.buffer), gob.NewDecoder(&s.buffer)
	c.must(s.encoder.EncodeValue(reflect.New(c.typ)))
	preamble = s.buffer.String()
	c.must(s.decoder.DecodeValue(reflect.New(c.typ)))
	return s, preamble
}

// must panics on an error, which only the type can cause.
func (c *codec) must(err error) {
	if err != nil {
		panic(fmt.Sprintf("gob cannot carry %v: %v", c.typ, err))
	}
}

func (c *codec) encode(value any) []byte {
	s := c.streams.Get().(*stream)
	s.buffer.Reset()
	c.must(s.encoder.Encode(value))
	data := bytes.Clone(s.buffer.Bytes())
	c.streams.Put(s)
	return data
}

func (c *codec) decode(data []byte, value any) error {
	reflect.ValueOf(value).Elem().SetZero() // gob leaves out zero fields
	s := c.streams.Get().(*stream)
	s.buffer.Reset()
	s.buffer.Write(data)
	if err := s.decoder.Decode(value); err != nil {
		return err
	}
	c.streams.Put(s)
	return nil
}
