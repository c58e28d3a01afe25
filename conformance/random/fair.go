package random

import (
	"fmt"
	"strings"
)

const (
	fairPrefix = "yarn.scheduler.fair."
	inFile     = "allocations/"
	inQueue    = "allocations/queue/"
)

func (d *draft) drawFair() {
	d.gpus = d.vary("yarn.resource-types", 0.15)
	d.drawNodes()
	d.drawAllocationLimits()
	d.drawUsers()
	d.drawTree()
	d.drawPlacement()
	d.drawFairAssignment()
	d.drawFairOrders()
	d.drawFairLimits()
	if d.vary(fairPrefix+"preemption", 0.85) {
		d.site.set(fairPrefix+"preemption", true)
		d.drawFairPreemption()
	}
}

func (d *draft) drawFairAssignment() {
	d.turn(&d.site, "",
		knob{"yarn.scheduler.increment-allocation-mb", 0.3, "1|256|512|1500"},
		knob{"yarn.scheduler.increment-allocation-vcores", 0.06, "2"},
		knob{"yarn.resource-types.memory-mb.increment-allocation", 0.06, "128|2048"},
		knob{"yarn.resource-types.vcores.increment-allocation", 0.05, "1|2"},
		knob{"yarn.scheduler.reservation-threshold.increment-multiple", 0.25, "0|1|1.5|4"},
		knob{fairPrefix + "update-interval-ms", 0.35, "300|1000|1700|4000"},
		knob{fairPrefix + "sizebasedweight", 0.2, "true"},
		knob{fairPrefix + "reservable-nodes", 0.4, "0|0.25|0.5|1"})
	if d.gpus {
		d.turn(&d.site, "", knob{"yarn.resource-types." + gpuType + ".increment-allocation", 0.25, "1|2"})
	}
	if d.vary(fairPrefix+"assignmultiple", 0.5) {
		d.site.set(fairPrefix+"assignmultiple", true)
		d.turn(&d.site, "", knob{fairPrefix + "dynamic.max.assign", 0.5, "false"}, knob{fairPrefix + "max.assign", 0.5, "0|1|2|4"})
	}
	if d.hosts {
		d.turn(&d.site, "",
			knob{fairPrefix + "locality.threshold.node", 0.8, "0|0.3|0.7|1|2"},
			knob{fairPrefix + "locality.threshold.rack", 0.8, "0|0.3|0.7|1"})
	}
}

// drawFairOrders seldom puts a drf queue under a fair parent, where Hadoop drops it.
func (d *draft) drawFairOrders() {
	orders := "fair|fifo|FIFO"
	if d.vary(inFile+"defaultQueueSchedulingPolicy", 0.5) {
		d.scheduler.set(oneOf(d, "defaultQueueSchedulingPolicy", "defaultQueueSchedulingMode"), oneOf(d, "drf", "DRF"))
	} else if d.chance(0.15) {
		d.root.set("schedulingPolicy", "drf")
		orders += "|drf|drf"
	}
	d.turnEach(d.leaves, inQueue, knob{"schedulingPolicy", 0.4, orders})
	d.turnEach(d.queues[1:], inQueue, knob{"weight", 0.7, "0.1|0.5|1.5|2|3|7"})
	if d.vary(inQueue+"weight, of zero", 0.08) {
		oneOf(d, d.queues[1:]...).set("weight", 0)
	}
}

func (d *draft) drawFairLimits() {
	d.turn(&d.scheduler, inFile,
		knob{"queueMaxAppsDefault", 0.08, "3|6|12"},
		knob{"userMaxAppsDefault", 0.1, "1|2|4"},
		knob{"queueMaxAMShareDefault", 0.3, "-1|0.2|0.3|0.8|1"})
	if d.vary(inFile+"queueMaxResourcesDefault", 0.08) {
		d.scheduler.set("queueMaxResourcesDefault", d.spell(0.6, 0.9))
	}
	if d.vary(inFile+"user/maxRunningApps", 0.1) {
		d.elements = append(d.elements, fmt.Sprintf(`<user name="u1"><maxRunningApps>%d</maxRunningApps></user>`, d.between(1, 3)))
	}
	d.turnEach(d.queues, inQueue, knob{"maxRunningApps", 0.2, "1|2|3|6"})
	d.turnEach(d.leaves, inQueue, knob{"maxAMShare", 0.3, "-1|0.1|0.2|0.4|0.9"})
	d.some(d.queues[1:], inQueue+"minResources", 0.55, func(q *queue) { q.set("minResources", d.spell(0.1, 0.6)) })
	d.some(d.queues[1:], inQueue+"maxResources", 0.35, func(q *queue) { q.set("maxResources", d.spell(0.4, 0.9)) })
	d.some(d.queues, inQueue+"maxContainerAllocation", 0.08, func(q *queue) {
		q.set("maxContainerAllocation", oneOf(d, "4096 mb, 3 vcores", "memory-mb=5000, vcores=2", "3072mb,3vcores"))
	})
	if len(d.asked) > 0 {
		d.some(d.parents(), inQueue+"maxChildResources", 0.4, func(q *queue) { q.set("maxChildResources", d.spell(0.3, 0.7)) })
	}
}

// spell writes a fraction of the cluster in one of the ways that an allocation file allows.
func (d *draft) spell(least, most float64) string {
	total := d.total("")
	x, y := d.within(least, most), d.within(least, most)
	memory, vcores := int(float64(total.memory)*x)/512*512, int(float64(total.vcores)*y)+1
	named := fmt.Sprintf("memory-mb=%d, vcores=%d", memory, vcores)
	if d.gpus {
		named += fmt.Sprintf(", %s=%d", gpuType, int(float64(total.gpus)*x)+1)
	}
	spellings := []entry{
		{"named amounts", named},
		{"named amounts", named},
		{"one percentage", fmt.Sprintf("%.0f%%", 100*x)},
		{"named percentages", fmt.Sprintf("vcores=%.0f%%, memory-mb=%.1f%%", 100*y, 100*x)},
		{"two amounts", fmt.Sprintf("%d mb, %d vcores", memory, vcores)},
		{"two amounts", fmt.Sprintf("%dvcores,%dMB", vcores, memory)},
		{"two percentages", fmt.Sprintf("%.1f%% memory, %.0f%% cpu", 100*x, 100*y)},
	}
	if d.gpus && d.chance(0.8) {
		spellings = spellings[:4] // as a maximum, the others bar GPUs
	}
	spelling := oneOf(d, spellings...)
	d.vary("resources as "+spelling.name, 1)
	return spelling.value
}

func (d *draft) drawFairPreemption() {
	const timeouts, thresholds = "0|1|3|5|10|20|90", "0.2|0.7|0.9|1|1"
	d.turn(&d.site, "",
		knob{fairPrefix + "preemption.cluster-utilization-threshold", 0.6, "0|0.3|0.6|0.95"},
		knob{fairPrefix + "waitTimeBeforeKill", 0.6, "0|1000|2500|4200|8000"},
		knob{fairPrefix + "waitTimeBeforeNextStarvationCheck", 0.5, "0|1000|3000|30000"},
		knob{fairPrefix + "am.preemption", 0.12, "false"})
	d.some(d.leaves, fairPrefix+"am.preemption.<queue>", 0.12, func(q *queue) {
		d.site.set(fairPrefix+"am.preemption."+q.path, d.chance(0.4))
	})
	d.turn(&d.scheduler, inFile,
		knob{"defaultFairSharePreemptionTimeout", 0.7, timeouts},
		knob{"fairSharePreemptionTimeout", 0.1, timeouts},
		knob{"defaultMinSharePreemptionTimeout", 0.5, timeouts},
		knob{"defaultFairSharePreemptionThreshold", 0.7, thresholds})
	d.turnEach(d.queues, inQueue,
		knob{"fairSharePreemptionTimeout", 0.3, timeouts},
		knob{"minSharePreemptionTimeout", 0.3, timeouts},
		knob{"fairSharePreemptionThreshold", 0.3, thresholds})
	d.turnEach(d.queues[1:], inQueue, knob{"allowPreemptionFrom", 0.2, "false|false|true"})
	d.largeAsks = d.chance(0.2) // ApplicationMasters go last, so one dies only for most of a node
}

func (d *draft) drawPlacement() {
	if !d.vary("undeclared queues", 0.4) {
		return
	}
	if d.vary(inQueue+"@type", 0.5) {
		d.addQueue(d.root, "pool").creates = true
	}
	d.asked = []string{"default", "default", "default", "root.default", "root.new1", "new2", "pool.new3", "root.team.new4"}
	q := oneOf(d, d.root.children...)
	d.users = append(d.users, user{oneOf(d, q.name, "first.last"), "staff"}, user{"visitor", oneOf(d, q.name, "pool", "dotted.group")})
	if !d.vary(inFile+"queuePlacementPolicy", 0.7) {
		d.turn(&d.site, "", knob{fairPrefix + "user-as-default-queue", 0.5, "false"}, knob{fairPrefix + "allow-undeclared-pools", 0.5, "false"})
		return
	}
	var rules []string
	for range d.between(0, 2) {
		rules = append(rules, d.rule(false))
	}
	if d.chance(0.8) {
		rules = append([]string{d.ruleElement("specified", oneOf(d, "", ` create="false"`), "")}, rules...)
	}
	d.elements = append(d.elements, element("queuePlacementPolicy", "", append(rules, d.rule(true)))...)
}

// rule draws a placement rule that always yields a queue, as the last one must, or one that may pass.
func (d *draft) rule(last bool) string {
	create, kinds := ` create="false"`, "user primaryGroup secondaryGroupExistingQueue nestedUserQueue nestedUserQueue"
	if last {
		create, kinds = "", "user primaryGroup nestedUserQueue default default reject"
	}
	kind, inner := oneOf(d, strings.Fields(kinds)...), ""
	switch {
	case kind == "default" && d.chance(0.6):
		create = fmt.Sprintf(" queue=%q", oneOf(d, oneOf(d, d.leaves...).path, "pool.rest"))
	case kind == "nestedUserQueue":
		inner = d.ruleElement("default", create+` queue="pool"`, "")
		if d.chance(0.6) {
			inner = d.ruleElement("primaryGroup", create, "")
		}
		create = oneOf(d, create, "")
	}
	return d.ruleElement(kind, create, inner)
}

func (d *draft) ruleElement(kind, attributes, inner string) string {
	d.vary(inFile+"queuePlacementPolicy/"+kind, 1)
	return fmt.Sprintf("<rule name=%q%s>%s</rule>", kind, attributes, inner)
}
