about: An upgrade that was interrupted leaves a pending revision, which stops the next one.
setup: |
  chart web
  deployment web >web/templates/web.yaml
  helm install shop web
  helm upgrade shop web --wait --timeout 1m &
  until kubectl get secret sh.helm.release.v1.shop.v2; do sleep 0.2; done
  kill -KILL $!
apply: helm upgrade shop web
refused: true
expect:
  - { code: rejected, says: revision 2 is pending-upgrade }
