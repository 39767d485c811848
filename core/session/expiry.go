package session

import (
	"slices"
	"strings"
	"time"
)

// A command or a hook opens its context and exits, so nobody is there to close it. Such a
// context expires: when it has long been idle, or when later conversations have finished too.
const (
	idleLifetime = time.Hour
	// maxFinished contexts are kept between turns, so that the next turn starts warm.
	maxFinished = 4
)

// usage is guarded by the host's lock.
type usage struct {
	calls    int
	last     time.Time
	finished bool // its turn is over, and no other has begun
	ending   bool // it is being closed
}

func (u *usage) renew() { u.last, u.finished = time.Now(), false }

// countCall adds to the calls under way.
func (c *Context) countCall(change int) {
	c.Host.mu.Lock()
	defer c.Host.mu.Unlock()
	c.usage.calls += change
	c.usage.renew()
}

// Finish notes that the context's turn is over. Its next call takes that back.
func (c *Context) Finish() {
	c.Host.mu.Lock()
	c.usage.finished = true
	c.Host.mu.Unlock()
	select {
	case c.Host.nudge <- struct{}{}:
	default:
	}
}

// leads reports whether the other is a subagent's context, whose owner is this one's, then "#" and more.
func (c *Context) leads(other *Context) bool {
	rest, found := strings.CutPrefix(other.Owner, c.Owner)
	return found && strings.HasPrefix(rest, "#")
}

// takeExpired picks the contexts to close. From then on Open does not reuse them.
func (h *Host) takeExpired(now time.Time) (expired []*Context) {
	h.mu.Lock()
	defer h.mu.Unlock()
	var finished []*Context
	lastUsed := map[*Context]time.Time{}
	for _, c := range h.contexts {
		if !c.spec.Expires || c.usage.ending {
			continue
		}
		all := h.usageWithSubagentsLocked(c)
		switch {
		case all.calls > 0:
		case now.Sub(all.last) > idleLifetime:
			expired = append(expired, c)
		case all.finished:
			finished = append(finished, c)
			lastUsed[c] = all.last
		}
	}
	slices.SortFunc(finished, func(a, b *Context) int { return lastUsed[b].Compare(lastUsed[a]) })
	expired = append(expired, finished[min(len(finished), maxFinished):]...)
	for _, c := range expired {
		c.usage.ending = true
	}
	return expired
}

// usageWithSubagentsLocked counts their work as the agent's, since it will go on once they are done.
func (h *Host) usageWithSubagentsLocked(c *Context) usage {
	all := c.usage
	for _, other := range h.contexts {
		if !c.leads(other) {
			continue
		}
		all.calls += other.usage.calls
		all.finished = all.finished && other.usage.finished
		if other.usage.last.After(all.last) {
			all.last = other.usage.last.Add(1) // so that it outlasts them
		}
	}
	return all
}
