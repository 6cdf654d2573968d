apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [server.yaml, ingress.yaml, autoscaler.yaml]
images:
  - {name: voiceflow, newName: registry.example.com/voiceflow, newTag: 0.1.0}
