// Package fair is the Fair Scheduler of Hadoop YARN 3.4.1.
//
// It acts at two kinds of moment. At a node's heartbeat it offers the node down the queue tree (heartbeat.go, offer.go,
// grant.go, reservations.go). At the periodic update it freezes demand and shares (update.go, shares.go, peers.go), finds the starved applications
// (preempt.go, starvation.go) and marks victims for them (victims.go, picks.go, earmarks.go).
//
// Hadoop sorts, sums and searches afresh each time. Here the same answers are kept ready, and mended as events come in
// (observe.go): who is next in each queue (lineup.go, bins.go, seating.go, reserver.go), which nodes they could use (wishes.go, nextnode.go),
// who is due for a starvation check (cooling.go, dormancy.go, rest.go), and where victims could be (donors.go, search.go). Those files only ever
// rule out what the rules would refuse, and under engine.Setup.SkipNothing they rule out nothing.
package fair
