package dataset

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
)

// Delegate returns an Options.Remote that leaves the jobs to another process. Each request is a line of JSON with an
// "id" and a "job". Its reply, at any later time, has that "id" and either the "part", in base64, or an "error".
func Delegate(replies io.Reader, requests io.Writer) func(ctx context.Context, job []byte, part io.Writer) error {
	d := &delegate{requests: json.NewEncoder(requests), waiting: map[int64]chan reply{}, ended: make(chan struct{})}
	go d.listen(json.NewDecoder(replies))
	return d.play
}

type request struct {
	ID  int64  `json:"id"`
	Job string `json:"job"`
}

type reply struct {
	ID    int64  `json:"id"`
	Part  []byte `json:"part"`
	Error string `json:"error"`
}

type delegate struct {
	sending  sync.Mutex // apart from mutex, so that replies are read while a request blocks
	requests *json.Encoder

	mutex   sync.Mutex
	count   int64
	waiting map[int64]chan reply

	ended chan struct{} // closed once cause is set
	cause error
}

func (d *delegate) listen(replies *json.Decoder) {
	defer close(d.ended)
	for {
		var r reply
		if d.cause = replies.Decode(&r); d.cause != nil {
			return
		}
		d.mutex.Lock()
		if answered := d.waiting[r.ID]; answered != nil {
			answered <- r
			delete(d.waiting, r.ID)
		}
		d.mutex.Unlock()
	}
}

func (d *delegate) play(ctx context.Context, job []byte, part io.Writer) error {
	answered := make(chan reply, 1)
	d.mutex.Lock()
	d.count++
	id := d.count
	d.waiting[id] = answered
	d.mutex.Unlock()

	d.sending.Lock()
	err := d.requests.Encode(request{id, string(job)})
	d.sending.Unlock()
	if err != nil {
		return err
	}
	select {
	case r := <-answered:
		if r.Error != "" {
			return errors.New(r.Error)
		}
		_, err := part.Write(r.Part)
		return err
	case <-d.ended:
		return fmt.Errorf("the process that plays the episodes has gone: %w", d.cause)
	case <-ctx.Done():
		return ctx.Err()
	}
}
