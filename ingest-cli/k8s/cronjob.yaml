apiVersion: batch/v1
kind: CronJob
metadata:
  name: feedberg
spec:
  schedule: "*/5 * * * *"
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 240
  successfulJobsHistoryLimit: 1
  failedJobsHistoryLimit: 3
  jobTemplate:
    spec:
      # Longer than --deadline, so that feedberg can commit what it has and record the run.
      activeDeadlineSeconds: 420
      backoffLimit: 1
      podFailurePolicy:
        rules:
          # A retry mends neither bad configuration (2) nor failed feeds (3), and would hide drift (4).
          - action: FailJob
            onExitCodes: {containerName: feedberg, operator: In, values: [2, 3, 4]}
          - action: Ignore
            onPodConditions: [{type: DisruptionTarget, status: "True"}]
      template:
        spec:
          restartPolicy: Never
          serviceAccountName: feedberg
          # A Service named feedberg-something would otherwise set FEEDBERG_* variables.
          enableServiceLinks: false
          securityContext:
            runAsNonRoot: true
            runAsUser: 10001
            runAsGroup: 10001
            fsGroup: 10001
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: feedberg
              image: feedberg:0.1.0
              args:
                - ingest
                - -c
                - /etc/feedberg/feeds.yaml
                - --deadline=4m
                - --max-failed=5%
                - --log-format=json
              env:
                - {name: TMPDIR, value: /tmp}
              envFrom:
                - secretRef: {name: feedberg, optional: true}
              resources:
                requests: {cpu: 500m, memory: 1Gi, ephemeral-storage: 1Gi}
                limits: {cpu: "2", memory: 1Gi, ephemeral-storage: 5Gi}
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: feeds, mountPath: /etc/feedberg, readOnly: true}
                - {name: tmp, mountPath: /tmp}
          volumes:
            - name: feeds
              configMap: {name: feedberg-feeds}
            - name: tmp
              emptyDir: {sizeLimit: 4Gi}
