package engine

import "clusterreplay/internal/slab"

// jobPool uses the memory of jobs again, as far as the policy allows.
type jobPool struct {
	recycles bool // the policy has done so, and slabs will not fill with jobs that have ended
	slabs    slab.Table[Job]
	made     int32
	recycled []*Job // in this instant
	spare    []*Job
}

// Recycle says that the policy is done with a job that has ended: with the Job, its attempts and their asks. Their memory
// then serves a later job, which spares the collector. Call it on AppRemoved, for nearly every job or for none.
func (c *Cluster) Recycle(job *Job) {
	if !job.Done {
		illegal("recycled job %s, which has not ended", job.Spec.Name)
	}
	c.jobs.recycles, c.jobs.recycled = true, append(c.jobs.recycled, job)
}

func (p *jobPool) emptyJob() *Job {
	switch last := len(p.spare) - 1; {
	case last >= 0:
		job := p.spare[last]
		p.spare, *job = p.spare[:last], Job{}
		return job
	case p.recycles:
		p.made++
		return p.slabs.Reach(p.made - 1)
	default:
		return new(Job)
	}
}

// endInstant is the first moment at which no list of the engine's can name a job that was recycled.
func (p *jobPool) endInstant() {
	p.spare, p.recycled = append(p.spare, p.recycled...), p.recycled[:0]
}
