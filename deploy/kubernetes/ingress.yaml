# The controller must pass WebSockets, take 20 MB bodies and leave open sockets to a stopping pod alone.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: voiceflow
  annotations:
    cert-manager.io/cluster-issuer: letsencrypt
spec:
  tls:
    - {hosts: [voice.example.com], secretName: voiceflow-tls}
  rules:
    - host: voice.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: voiceflow, port: {name: http}}
