# In kustomization.yaml, list this in place of cronjob.yaml.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: feedberg
spec:
  # A second pod would be safe, but would fetch everything twice.
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {app.kubernetes.io/name: feedberg, app.kubernetes.io/component: watch}
  template:
    metadata:
      labels: {app.kubernetes.io/name: feedberg, app.kubernetes.io/component: watch}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9464"}
    spec:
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
            - watch
            - -c
            - /etc/feedberg/feeds.yaml
            - --deadline=4m
            # Every pod that can reach this port can read the report.
            - --listen=0.0.0.0:9464
            - --log-format=json
          ports:
            - {name: http, containerPort: 9464}
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            initialDelaySeconds: 30
            periodSeconds: 30
            timeoutSeconds: 5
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
