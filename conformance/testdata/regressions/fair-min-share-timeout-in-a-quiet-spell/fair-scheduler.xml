<?xml version="1.0" encoding="UTF-8"?>
<allocations>
  <defaultFairSharePreemptionTimeout>1</defaultFairSharePreemptionTimeout>
  <defaultMinSharePreemptionTimeout>300</defaultMinSharePreemptionTimeout>
  <queue name="a"><minResources>4096 mb, 4 vcores</minResources></queue>
  <queue name="b"></queue>
</allocations>
