package git

import (
	"bufio"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
)

// errLost says that a process ended on somebody else's request.
var errLost = errors.New("the request was lost")

// pipe is a running git process that answers requests in their order.
type pipe struct {
	call     call
	cmd      *exec.Cmd
	requests io.WriteCloser
	answers  *bufio.Reader
	stderr   strings.Builder
	stop     func()

	sending sync.Mutex
	// last says, when the latest request has been answered, whether the
	// process is still in order.
	last chan bool
	// waiting is guarded by the pool.
	waiting int
}

func (c call) startPipe() (*pipe, error) {
	p := &pipe{call: c, last: make(chan bool, 1)}
	p.last <- true
	p.cmd = c.command(&p.stderr)
	stdin, stdinErr := p.cmd.StdinPipe()
	stdout, stdoutErr := p.cmd.StdoutPipe()
	if err := errors.Join(stdinErr, stdoutErr); err != nil {
		return nil, err
	}
	if err := p.cmd.Start(); err != nil {
		return nil, c.failure(err, "")
	}
	p.requests, p.answers = stdin, bufio.NewReaderSize(stdout, 64<<10)
	// The process only reads, and so has nothing to finish.
	p.stop = sync.OnceFunc(func() {
		_ = p.cmd.Process.Kill()
		_ = p.cmd.Wait()
	})
	return p, nil
}

func (p *pipe) ask(request string, read func(*bufio.Reader) error) error {
	done := make(chan bool, 1)
	p.sending.Lock()
	turn := p.last
	p.last = done
	_, err := io.WriteString(p.requests, request)
	p.sending.Unlock()

	if !<-turn {
		done <- false
		return errLost
	}
	if err == nil {
		err = read(p.answers)
	}
	done <- err == nil
	if err != nil {
		p.stop()
		return p.call.failure(err, p.stderr.String())
	}
	return nil
}

// pool keeps pipes of one kind. Callers share a process, which then seldom has
// to be woken and inflates each object once.
type pool struct {
	call call
	// share is how many requests may wait on a process before another starts.
	share int

	mu     sync.Mutex
	pipes  []*pipe
	closed bool
}

// ask sends a request and has read consume the whole answer. After an error
// the process is in an unknown state, and is replaced.
func (p *pool) ask(request string, read func(*bufio.Reader) error) error {
	for {
		taken, err := p.take()
		if err != nil {
			return err
		}
		err = taken.ask(request, read)
		p.mu.Lock()
		taken.waiting--
		if err != nil {
			p.pipes = slices.DeleteFunc(p.pipes, func(other *pipe) bool { return other == taken })
		}
		p.mu.Unlock()
		if !errors.Is(err, errLost) {
			return err
		}
	}
}

func (p *pool) take() (*pipe, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, os.ErrClosed
	}
	i := slices.IndexFunc(p.pipes, func(candidate *pipe) bool { return candidate.waiting < p.share })
	if i < 0 {
		started, err := p.call.startPipe()
		if err != nil {
			return nil, err
		}
		i, p.pipes = len(p.pipes), append(p.pipes, started)
	}
	p.pipes[i].waiting++
	return p.pipes[i], nil
}

func (p *pool) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, running := range p.pipes {
		running.stop()
	}
	p.pipes, p.closed = nil, true
}
