version: "2"

linters:
  default: standard
  enable: [depguard, errorlint, gocritic, misspell, revive, unconvert, unparam, usestdlibvars]
  settings:
    misspell:
      locale: UK
      mode: restricted # comments only: Hadoop's property names are American
    errcheck:
      # These write to a terminal, or to a buffer whose Flush is checked.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    depguard:
      # Which package may import which; docs/architecture.md gives the reasons.
      rules:
        foundations:
          files: ["${config-path}/badinput/**", "${config-path}/resource/**", "${config-path}/queues/**", "${config-path}/workload/**", "!$test"]
          list-mode: lax
          deny: &project [{pkg: clusterreplay, desc: see docs/architecture.md}]
          allow:
            - clusterreplay/badinput
            - clusterreplay/resource
            - clusterreplay/queues
            - clusterreplay/workload
            - clusterreplay/internal/spill
        engine:
          files: ["${config-path}/engine/**", "!$test"]
          list-mode: lax
          deny: *project
          allow:
            - clusterreplay/resource
            - clusterreplay/queues
            - clusterreplay/workload
            - clusterreplay/internal/slab
        traces:
          files: ["${config-path}/traces/**", "!$test"]
          list-mode: lax
          deny: *project
          allow:
            - clusterreplay/badinput
            - clusterreplay/resource
            - clusterreplay/queues
            - clusterreplay/workload
            - clusterreplay/traces
            - clusterreplay/internal/arrowfile
            - clusterreplay/internal/spill
        settings:
          files: ["${config-path}/settings/**", "${config-path}/snapshot/**", "!$test"]
          list-mode: lax
          deny: *project
          allow:
            - clusterreplay/badinput
            - clusterreplay/resource
            - clusterreplay/queues
            - clusterreplay/workload
            - clusterreplay/settings
            - clusterreplay/snapshot
            - clusterreplay/engine
        policies:
          files: ["${config-path}/policies/**", "!$test"]
          list-mode: lax
          deny: *project
          allow:
            - clusterreplay/badinput
            - clusterreplay/resource
            - clusterreplay/queues
            - clusterreplay/workload
            - clusterreplay/engine
            - clusterreplay/settings
            - clusterreplay/snapshot
            - clusterreplay/policies$
            - clusterreplay/internal/slab
            - clusterreplay/policies/internal
            - clusterreplay/policies/capacity/monitor
        metrics:
          files: ["${config-path}/metrics/**", "${config-path}/results/**", "${config-path}/stats/**", "!$test"]
          list-mode: lax
          deny: *project
          allow:
            - clusterreplay/badinput
            - clusterreplay/resource
            - clusterreplay/queues
            - clusterreplay/workload
            - clusterreplay/engine
            - clusterreplay/metrics
            - clusterreplay/internal/arrowfile
            - clusterreplay/internal/slab
        reservations:
          files: ["${config-path}/reservations/**", "!$test"]
          list-mode: lax
          deny: *project
          allow:
            - clusterreplay/badinput
            - clusterreplay/resource
            - clusterreplay/queues
            - clusterreplay/workload
            - clusterreplay/engine
            - clusterreplay/settings
            - clusterreplay/metrics
            - clusterreplay/traces/table
            - clusterreplay/reservations
        report:
          files: ["${config-path}/report/**", "!$test"]
          list-mode: lax
          deny: *project
          allow:
            - clusterreplay/badinput
            - clusterreplay/resource
            - clusterreplay/queues
            - clusterreplay/workload
            - clusterreplay/metrics
            - clusterreplay/results
            - clusterreplay/stats
            - clusterreplay/reservations$
            - clusterreplay/report
        commands:
          files: ["${config-path}/experiment/**", "${config-path}/cli/**", "${config-path}/policytest/**", "!$test"]
          list-mode: lax
          deny: [{pkg: clusterreplay/policies/, desc: only a main package names a policy}]
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
