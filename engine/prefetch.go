package engine

// What ending a container reads has long left the cache, and each miss would be waited for in turn. So it is read
// beforehand, where the misses overlap: one field in each cache line, and one short loop for each step along the pointers.

type prefetcher struct {
	anticipator Anticipator
	ending      []*Container
	prefetched  int // keeps the reads from being optimised away
}

// worthPrefetching is the fewest containers for which the loops pay.
const worthPrefetching = 3

func (c *Cluster) prefetchEnds(due []timer) {
	if len(due) < worthPrefetching {
		return
	}
	sum := 0
	for _, t := range due {
		k := c.containers.at(t.slot)
		sum += int(k.timer) + int(k.Start)
	}
	c.ending, c.prefetched = c.ending[:0], sum
	for _, t := range due {
		if k := c.containers.at(t.slot); k.timer == t.value {
			c.ending = append(c.ending, k)
		}
	}
	c.prefetch(c.ending)
}

func (c *Cluster) prefetchVictims(due []plannedEviction) {
	if len(due) < worthPrefetching {
		return
	}
	sum := 0
	for i := range due {
		k := due[i].victim.container
		sum += int(k.life) + int(k.Start)
	}
	c.ending, c.prefetched = c.ending[:0], sum
	for i := range due {
		if k := due[i].victim.Get(); k != nil && !k.IsReserved && k.Node != nil {
			c.ending = append(c.ending, k)
		}
	}
	c.prefetch(c.ending)
}

func (c *Cluster) prefetch(ending []*Container) {
	sum := 0
	for _, k := range ending {
		sum += int(k.App.Used.Memory) + int(k.App.numbered) + int(k.Ask.Size.Memory) + int(k.Ask.newest) + int(k.Node.ID)
	}
	for _, k := range ending {
		running := k.Node.Running
		if sum += int(k.App.Job.rowsLeft) + int(running[0]) + int(running[len(running)-1]); k.Ask.row != nil {
			sum += int(k.Ask.row.left)
		}
	}
	if c.prefetched = sum; c.anticipator != nil {
		c.anticipator.Anticipate(ending)
	}
}
