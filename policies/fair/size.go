package fair

import (
	"errors"
	"fmt"

	"clusterreplay/engine"
	"clusterreplay/resource"
)

// Size refuses and rounds a request as FairScheduler.allocate does.
func (s *scheduler) Size(job *engine.Job, asked engine.Request) (engine.Request, error) {
	s.rescale()
	q, size := queueOf(job.Queue), asked.Size
	switch {
	case size.GPUs > 0 && s.twoTypes:
		return asked, errors.New("it asks for GPUs, and no node has any")
	case !size.Fits(s.Maximum):
		return asked, fmt.Errorf("a container of %s is above yarn.scheduler.maximum-allocation-mb or -vcores", s.cluster.Describe(size))
	case !size.Fits(q.conf.MaxContainer):
		return asked, fmt.Errorf("a container of %s is above the maxContainerAllocation of %s", s.cluster.Describe(size), q.Path)
	case !size.Fits(s.biggest):
		return asked, fmt.Errorf("a container of %s fits no node", s.cluster.Describe(size))
	}
	for t := range resource.NumTypes {
		if size.Get(t) > 0 && q.max.Get(t) == 0 {
			return asked, fmt.Errorf("a container of %s needs a resource of which the maxResources of %s allow none", s.cluster.Describe(size), q.Path)
		}
	}
	asked.Size = s.normalise(q, size).Min(s.biggest)
	return asked, nil
}

// normalise rounds by DominantResourceCalculator, as the Fair Scheduler does under every order.
func (s *scheduler) normalise(q *queue, size resource.Vector) resource.Vector {
	size = size.Max(s.Minimum)
	size = resource.Vector{
		Memory: resource.RoundUp(size.Memory, s.Increment.Memory),
		VCores: resource.RoundUp(size.VCores, s.Increment.VCores),
		GPUs:   resource.RoundUp(size.GPUs, s.Increment.GPUs),
	}
	return size.Min(s.Maximum).Min(q.conf.MaxContainer)
}
