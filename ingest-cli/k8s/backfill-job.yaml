# Loads the feeds' history, and may run beside the CronJob. Apply the base first, then:
#   kubectl apply -f ingest-cli/k8s/backfill-job.yaml
apiVersion: batch/v1
kind: Job
metadata:
  name: feedberg-backfill
  labels:
    app.kubernetes.io/name: feedberg
spec:
  # Longer than --deadline, so that feedberg can commit what it has and record the run.
  activeDeadlineSeconds: 7200
  ttlSecondsAfterFinished: 86400
  backoffLimit: 2
  podFailurePolicy:
    rules:
      # A retry mends neither bad configuration (2) nor failed feeds (3), and would hide drift (4).
      - action: FailJob
        onExitCodes: {containerName: feedberg, operator: In, values: [2, 3, 4]}
      - action: Ignore
        onPodConditions: [{type: DisruptionTarget, status: "True"}]
  template:
    metadata:
      labels:
        app.kubernetes.io/name: feedberg
    spec:
      restartPolicy: Never
      serviceAccountName: feedberg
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
            - --since=365d
            - --deadline=100m
            - --max-failed=5%
            - --log-format=json
          env:
            - {name: TMPDIR, value: /tmp}
          envFrom:
            - secretRef: {name: feedberg, optional: true}
          resources:
            requests: {cpu: "1", memory: 2Gi, ephemeral-storage: 4Gi}
            limits: {cpu: "2", memory: 2Gi, ephemeral-storage: 17Gi}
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
          emptyDir: {sizeLimit: 16Gi}
