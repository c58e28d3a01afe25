<?xml version="1.0" encoding="UTF-8"?>
<allocations>
  <defaultQueueSchedulingPolicy>drf</defaultQueueSchedulingPolicy>
  <defaultFairSharePreemptionTimeout>3</defaultFairSharePreemptionTimeout>
  <defaultFairSharePreemptionThreshold>1</defaultFairSharePreemptionThreshold>
  <queue name="q0"></queue>
  <queue name="q1"></queue>
  <queue name="q2"></queue>
</allocations>
