# Prometheus rules for one Milepost instance, scraped as job "milepost". Each has a runbook in docs/runbooks.md.
groups:
  - name: milepost
    rules:
      - alert: MilepostTargetDown
        expr: up{job="milepost"} == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.instance }} does not answer.'
          runbook: docs/runbooks.md#mileposttargetdown

      - alert: MilepostGroupsUnwatched
        expr: absent(milepost_groups_age_seconds) or min(milepost_groups_age_seconds) > 300
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: No API process reports the groups, so their alerts cannot be trusted.
          runbook: docs/runbooks.md#milepostgroupsunwatched

      - alert: MilepostKafkaDown
        expr: milepost_store_up{store="kafka"} == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.instance }} cannot reach Kafka, and refuses events.'
          runbook: docs/runbooks.md#milepostkafkadown

      - alert: MilepostMongoDBDown
        expr: milepost_store_up{store="mongodb"} == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.instance }} cannot reach MongoDB. Events wait in Kafka.'
          runbook: docs/runbooks.md#milepostmongodbdown

      - alert: MilepostDiskFilling
        expr: max by (store) (milepost_disk_used_ratio) > 0.85
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: 'The disk of {{ $labels.store }} is {{ $value | humanizePercentage }} full.'
          runbook: docs/runbooks.md#milepostdiskfilling

      - alert: MilepostServerErrors
        expr: >-
          sum by (route) (rate(milepost_http_request_seconds_count{status=~"5..", route!="GET /readyz"}[5m]))
          / sum by (route) (rate(milepost_http_request_seconds_count[5m])) > 0.01
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.route }} fails {{ $value | humanizePercentage }} of its requests.'
          runbook: docs/runbooks.md#milepostservererrors

      - alert: MilepostProcessRestarting
        expr: changes(milepost_process_start_time_seconds[15m]) > 2
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.process }} on {{ $labels.instance }} keeps restarting.'
          runbook: docs/runbooks.md#milepostprocessrestarting

      - alert: MilepostGroupStopped
        expr: max by (group) (milepost_group_rating{rating="STOP"})
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.group }} is behind and has no member.'
          runbook: docs/runbooks.md#milepostgroupstopped

      - alert: MilepostGroupStalled
        expr: >-
          max by (group) (milepost_group_rating{rating="STALL"})
          or max by (group) (milepost_stage_outage) > 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.group }} has members, but does not get on.'
          runbook: docs/runbooks.md#milepostgroupstalled

      - alert: MilepostGroupBehind
        expr: >-
          max by (group) (milepost_group_lag_seconds) > 300
          unless max by (group) (milepost_group_rating{rating=~"PAUSED|STOP|STALL"})
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.group }} is {{ $value | humanizeDuration }} behind.'
          runbook: docs/runbooks.md#milepostgroupbehind

      - alert: MilepostEventsNearExpiry
        # Half of the shortest retention.
        expr: max by (group) (milepost_group_lag_seconds) > 7 * 86400
        for: 15m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.group }} is {{ $value | humanizeDuration }} behind, and will lose events to retention.'
          runbook: docs/runbooks.md#mileposteventsnearexpiry

      - alert: MilepostEventsExpired
        # A stage finds the gap as it starts, often before the first scrape, so there is no increase to see.
        expr: sum by (group) (milepost_stage_expired_total) > 0
        labels: { severity: critical }
        annotations:
          summary: 'Retention removed {{ $value }} records before {{ $labels.group }} read them.'
          runbook: docs/runbooks.md#mileposteventsexpired

      - alert: MilepostRetriesPilingUp
        expr: max by (group) (milepost_group_waiting) > 10000
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: '{{ $value }} events of {{ $labels.group }} wait for a retry.'
          runbook: docs/runbooks.md#milepostretriespilingup

      - alert: MilepostDeadLetters
        expr: max by (group) (milepost_group_dead_letters) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.group }} has {{ $value }} dead letters.'
          runbook: docs/runbooks.md#milepostdeadletters
