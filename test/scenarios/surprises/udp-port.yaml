about: A client-side apply that adds a UDP port beside the TCP one of the same number does not add it.
setup: |
  printf 'apiVersion: v1\nkind: Service\nmetadata:\n  name: dns\nspec:\n  ports:\n    - {name: tcp, port: 53, protocol: TCP}\n' >dns.yaml
  kubectl apply -f dns.yaml
edit: "echo '    - {name: udp, port: 53, protocol: UDP}' >>dns.yaml"
apply: kubectl apply -f dns.yaml; [ "$(kubectl get -f dns.yaml -o jsonpath='{.spec.ports[*].name}')" = tcp ]
expect:
  - { code: not-applied, object: Service/dns, file: dns.yaml, at: UDP, says: port 53/UDP will not be in the object }
