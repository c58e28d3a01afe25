package drf

import (
	"slices"

	"clusterreplay/resource"
)

// deadEnds is what searches have failed to find since the last claim. A round may make one for each of hundreds of sizes.
type deadEnds struct {
	sizes   []resource.Vector // no node has these open
	gainers []*account        // no container may be taken for these
}

func (d *deadEnds) forget() { d.sizes, d.gainers = d.sizes[:0], d.gainers[:0] }

func (d *deadEnds) noNodeHas(size resource.Vector) bool {
	return slices.ContainsFunc(d.sizes, func(failed resource.Vector) bool { return failed.Fits(size) })
}
