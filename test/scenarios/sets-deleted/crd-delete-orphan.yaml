about: The first delete of a CRD ignores the policy, so what the CRD owns goes even under orphan.
setup: |
  crd $NS.example.com v1 Gadget gadgets | kubectl create -f -
  uid=$(kubectl get crd gadgets.$NS.example.com -o jsonpath='{.metadata.uid}')
  owner="{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, name: gadgets.$NS.example.com, uid: $uid}"
  configmap owned | sed "s|^metadata:|&\n  ownerReferences: [$owner]|" | kubectl create -f -
delete: crd/gadgets.$NS.example.com
cascade: orphan
actions: { CustomResourceDefinition/gadgets.$NS.example.com: delete, ConfigMap/owned: delete }
