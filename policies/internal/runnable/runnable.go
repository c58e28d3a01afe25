// Package runnable limits how many applications run at once, for each queue and each user. The rule is the same in both
// of Hadoop's schedulers: MaxRunningAppsEnforcer (maxRunningApps) and CSMaxRunningAppsEnforcer (max-parallel-apps).
package runnable

import (
	"container/list"
	"fmt"

	"clusterreplay/engine"
)

// Rules are a policy's part in a Limiter.
type Rules struct {
	// QueueLimit and UserLimit are each asked once about a queue or user.
	QueueLimit func(*engine.Queue) int
	UserLimit  func(user string) int
	// Setting names the limit in the reason for which an application is held.
	Setting string
	// Admit is called when an application becomes runnable: within Add, or later.
	Admit func(*engine.App)
}

// Limiter keeps applications waiting, and tells the engine why.
type Limiter struct {
	Rules
	cluster *engine.Cluster
	queues  []*quota // by ID
	users   []*quota // by Job.User
	waiting map[*engine.App]waiter
	lists   byStart // scratch for admitAfter
}

// quota is the limit of one queue or user.
type quota struct {
	running, limit int
	waiting        list.List // of *engine.App, in order of submission; a parent queue has none
	reason         string
}

func (q *quota) full() bool { return q.running >= q.limit }

// waiter is an application's places in its leaf's list and its user's.
type waiter struct{ inLeaf, inUser *list.Element }

// New returns a Limiter for a cluster with no application yet.
func New(c *engine.Cluster, rules Rules) *Limiter {
	return &Limiter{Rules: rules, cluster: c, waiting: map[*engine.App]waiter{}}
}

// Add admits a new application, or has it wait. Call it on engine.AppAdded.
func (l *Limiter) Add(app *engine.App) {
	if full := l.obstacle(app); full != nil {
		l.waiting[app] = waiter{l.ofQueue(app.Queue).waiting.PushBack(app), l.ofUser(app).waiting.PushBack(app)}
		l.cluster.Hold(app, l.reason(app, full))
		return
	}
	l.count(app, app.Queue, +1)
	l.Admit(app)
}

// Remove forgets an application, and admits those that were waiting for its place. Call it on engine.AppRemoved.
func (l *Limiter) Remove(app *engine.App) {
	if !l.stopWaiting(app, app.Queue) {
		l.count(app, app.Queue, -1)
		l.admitAfter(app, app.Queue)
	}
}

// Move follows an application to its new leaf. One that is runnable stays so. Call it on engine.AppMoved.
func (l *Limiter) Move(app *engine.App, from *engine.Queue) {
	if l.stopWaiting(app, from) {
		l.cluster.Hold(app, "")
		l.Add(app)
		return
	}
	l.count(app, from, -1)
	l.count(app, app.Queue, +1)
	l.admitAfter(app, from)
}

func (l *Limiter) stopWaiting(app *engine.App, leaf *engine.Queue) (wasWaiting bool) {
	w, ok := l.waiting[app]
	if ok {
		l.ofQueue(leaf).waiting.Remove(w.inLeaf)
		l.ofUser(app).waiting.Remove(w.inUser)
		delete(l.waiting, app)
	}
	return ok
}

func (l *Limiter) count(app *engine.App, leaf *engine.Queue, change int) {
	l.ofUser(app).running += change
	for q := leaf; q != nil; q = q.Parent {
		l.ofQueue(q).running += change
	}
}

// obstacle returns the first limit that keeps an application from running, or nil.
func (l *Limiter) obstacle(app *engine.App) *quota {
	if user := l.ofUser(app); user.full() {
		return user
	}
	for q := app.Queue; q != nil; q = q.Parent {
		if queue := l.ofQueue(q); queue.full() {
			return queue
		}
	}
	return nil
}

func (l *Limiter) reason(app *engine.App, full *quota) string {
	if full.reason == "" {
		whose := "user " + app.Job.Spec.User
		for q := app.Queue; q != nil; q = q.Parent {
			if l.ofQueue(q) == full {
				whose = q.Path
			}
		}
		full.reason = fmt.Sprintf("%s may run only %d jobs at once (%s)", whose, max(full.limit, 0), l.Setting)
	}
	return full.reason
}

func (l *Limiter) ofQueue(q *engine.Queue) *quota {
	for len(l.queues) <= int(q.ID) {
		l.queues = append(l.queues, nil)
	}
	if l.queues[q.ID] == nil {
		l.queues[q.ID] = &quota{limit: l.QueueLimit(q)}
	}
	return l.queues[q.ID]
}

func (l *Limiter) ofUser(app *engine.App) *quota {
	user := app.Job.User
	for len(l.users) <= user {
		l.users = append(l.users, nil)
	}
	if l.users[user] == nil {
		l.users[user] = &quota{limit: l.UserLimit(app.Job.Spec.User)}
	}
	return l.users[user]
}
